import { hash } from 'node:crypto';
import { findMistakes } from '../advice/find-mistakes.ts';
import { type CrawlerLabel, OWN_TOKEN } from '../readings/crawler.ts';
import { isRobotsFile, outcomeOfStatus } from '../readings/outcome.ts';
import { optsOut, readAll } from '../readings/read.ts';
import { parseRobots } from '../robots/index.ts';
import { signalsOf } from '../signals/robots.ts';
import { hostOf, robotsResult, type Visit } from '../snapshots/visit.ts';
import type { Row } from './edition.ts';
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
  const robots = parseRobots(body);
  if (!isRobotsFile(body, robots)) return { ...row, outcome: 'not-a-file' };
  if (optsOut(robots)) return 'opted-out';

  if (row.outcome === 'file') row.sha256 = hash('sha256', body);
  row.readings = readAll(robots, crawlers);
  const signals = signalsOf(robots, body);
  if (signals) row.signals = signals;
  if (robots.isAllowed(OWN_TOKEN, '/llms.txt')) Object.assign(row, measureLlms(visit, host));
  const mistakes = findMistakes(robots, { body, crawlers, llms: row.llms });
  if (mistakes.length > 0) row.mistakes = mistakes;
  return Object.assign(row, measureTdm(visit));
}
