import { parseLlms } from '../signals/llms.ts';
import { registrable } from '../snapshots/registrable.ts';
import type { Exchange } from '../snapshots/visit.ts';
import { siteOf } from './manners.ts';
import { webAddress } from '../snapshots/redirect.ts';

/** Each is matched against robots.txt, so a file of closed links must not be read to its end. */
const MAX_CANDIDATES = 50;

/**
 * The first distinct links of an llms.txt that stay on the host that served it, in order. There are none when that host
 * belongs to neither of `ownHosts`' domains, because the file is then another site's.
 */
export function* ownLinks({ url, answer }: Exchange, ownHosts: string[]): Generator<URL> {
  const { hostname } = new URL(url);
  if (answer?.status !== 200 || !ownHosts.some((host) => registrable(host) === registrable(hostname))) return;
  const parsed = parseLlms(answer.body, answer.headers['content-type']);
  // Links in a Markdown document resolve against a `Base URL:` line's address, when there is one.
  const base = webAddress(parsed?.baseUrl ?? '', url)?.href ?? url;
  const seen = new Set([url]);
  for (const href of parsed?.hrefs ?? []) {
    const link = webAddress(href, base);
    if (!link || link.port || siteOf(link.hostname) !== siteOf(hostname) || seen.has(link.href)) continue;
    seen.add(link.href);
    yield link;
    if (seen.size > MAX_CANDIDATES) return;
  }
}
