import { parseLlms } from '../signals/llms.ts';
import { reservationInFile, reservationOf } from '../signals/tdmrep.ts';
import { registrable } from '../snapshots/registrable.ts';
import { chainsOf, type Exchange, hostOf, type Role, type Visit } from '../snapshots/visit.ts';
import type { Row } from './edition.ts';

/** What came of each request in a role that was really made and recorded. */
function resultsOf(visit: Visit, role: Role): Exchange[] {
  return chainsOf(visit, role)
    .map((chain) => chain.at(-1)!)
    .filter(({ failure }) => failure !== 'disallowed' && failure !== 'rate-limited' && failure !== 'not-recorded');
}

/** A row's llms.txt fields. `robotsHost` is the host that served robots.txt. */
export function measureLlms(
  visit: Visit,
  robotsHost: string | undefined,
): Pick<Row, 'llms' | 'llmsStatus' | 'llmsFile' | 'llmsLinks'> {
  const result = resultsOf(visit, 'llms').at(-1);
  if (!result) return { llms: 'not-asked' };
  if (!result.answer) return { llms: 'absent' };
  const { status, body, headers } = result.answer;
  const parsed = status === 200 ? parseLlms(body, headers['content-type']) : undefined;
  if (!parsed) return { llms: 'absent', llmsStatus: status };
  if (![visit.domain, robotsHost].map(registrable).includes(registrable(hostOf(result.url)))) {
    return { llms: 'elsewhere', llmsStatus: status };
  }
  const links = resultsOf(visit, 'link');
  const answered = links.filter(({ answer }) => answer && answer.status >= 200 && answer.status < 300).length;
  return {
    llms: parsed.verdict,
    llmsStatus: status,
    llmsFile: parsed.file,
    ...(links.length > 0 && { llmsLinks: { checked: links.length, answered } }),
  };
}

/** A row's fields from tdmrep.json and the home page. */
export function measureTdm(visit: Visit): Partial<Row> {
  const file = resultsOf(visit, 'tdmrep').at(-1);
  const home = resultsOf(visit, 'home').at(-1);
  const fields: Partial<Row> = {};
  if (file) fields.tdmFile = file.answer?.status === 200 ? reservationInFile(file.answer.body) : 'absent';
  if (home)
    fields.home = { status: home.answer?.status ?? null, tdm: reservationOf(home.answer?.headers['tdm-reservation']) };
  return fields;
}
