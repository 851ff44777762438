import type { Exchange, Visit } from '../snapshots/visit.ts';
import { MAX_LINKS } from './limits.ts';
import { ownLinks } from './links.ts';
import { Manners } from './manners.ts';
import type { Network } from './network.ts';
import { type Known, Requester } from './requester.ts';
import { Session } from './session.ts';

/** Whether a request went unanswered for a reason that may pass. */
export const failedOnNetwork = ({ failure }: Exchange): boolean =>
  failure === 'dns' || failure === 'timeout' || failure === 'connection';

async function gather(session: Session, manners: Manners, domain: string): Promise<{ optedOut: boolean }> {
  let host = domain;
  let { last, rules } = await session.readRules('robots', `https://${host}`);
  if (last.hop === 0 && failedOnNetwork(last) && !domain.startsWith('www.')) {
    host = `www.${domain}`;
    ({ last, rules } = await session.readRules('robots', `https://${host}`));
  }
  if (!rules || rules.optedOut) return { optedOut: rules !== undefined };

  const stopped = (): boolean =>
    session.exchanges.some(({ answer }) => answer?.status === 429) || manners.isStopped(host);
  const llms = (await session.follow('llms', new URL(`https://${host}/llms.txt`))).at(-1)!;
  let checked = 0;
  for (const link of ownLinks(llms, [domain, new URL(last.url).hostname])) {
    if (checked === MAX_LINKS || stopped()) break;
    if (!(await session.allows(link))) continue;
    await session.follow('link', link);
    checked++;
  }
  if (!stopped()) await session.follow('tdmrep', new URL(`https://${host}/.well-known/tdmrep.json`));
  if (!stopped()) await session.follow('home', new URL(`https://${host}/`));
  return { optedOut: false };
}

/**
 * Makes all the requests for one domain, which must be normalised. Whatever a site does is recorded, not thrown.
 * A crawl passes the `manners` that its visits share.
 */
export async function visitDomain(
  { domain, rank }: Pick<Visit, 'domain' | 'rank'>,
  network: Network,
  manners = new Manners(1),
  known: Known = {},
): Promise<Visit> {
  const requester = new Requester(domain, network, manners, known);
  const session = new Session(requester, manners);
  try {
    const { optedOut } = await gather(session, manners, domain);
    return { domain, rank, ...(optedOut && { optedOut }), exchanges: session.exchanges };
  } finally {
    requester.close();
  }
}
