import { hash } from 'node:crypto';
import type { CrawlerLabel } from '../readings/crawler.ts';
import { outcomeOfStatus } from '../readings/outcome.ts';
import { hostOf, robotsResult, type Visit } from '../snapshots/visit.ts';
import type { Row } from './edition.ts';
import { measureBody } from './measure-body.ts';
import { measureLlms, measureTdm } from './measure-extras.ts';

/** The version of the rules that turn evidence into verdicts. Raise it when the same evidence would read differently. */
export const METHOD = 1;

const NO_RULES = new Uint8Array();

/** One domain's row, from its evidence alone. */
export function measureVisit(visit: Visit, crawlers: readonly CrawlerLabel[]): Row | 'opted-out' {
  if (visit.optedOut) return 'opted-out';
  const { domain, rank } = visit;
  const row: Row = { domain, rank, outcome: 'not-recorded', llms: 'not-asked' };
  const result = robotsResult(visit);
  if (result?.time) row.time = result.time;
  if (!result?.answer) {
    if (result && result.failure !== 'disallowed') row.outcome = result.failure;
    return row;
  }

  row.status = result.answer.status;
  row.outcome = outcomeOfStatus(row.status);
  const host = hostOf(result.url);
  if (host && host !== domain) row.host = host;
  if (row.outcome !== 'file' && row.outcome !== 'no-file') return row;

  const body = row.outcome === 'file' ? result.answer.body : NO_RULES;
  const sha256 = hash('sha256', body);
  const llms = measureLlms(visit, host);
  const read = measureBody(body, sha256, llms.llms, crawlers);
  if (read === 'opted-out') return read;
  if (typeof read === 'string') return { ...row, outcome: read };
  if (row.outcome === 'file') row.sha256 = sha256;
  return Object.assign(row, read, read.llms === llms.llms && llms, measureTdm(visit));
}
