import { findMistakes } from '../advice/find-mistakes.ts';
import { type CrawlerLabel, OWN_TOKEN } from '../readings/crawler.ts';
import { isRobotsFile } from '../readings/outcome.ts';
import { TooIntricateError } from '../readings/pattern-tree.ts';
import { optsOut, readAll } from '../readings/read.ts';
import { parseRobots } from '../robots/index.ts';
import type { LlmsVerdict } from '../signals/llms.ts';
import { signalsOf } from '../signals/robots.ts';
import type { Row } from './edition.ts';

/** `llms` comes back as `not-asked` when the file keeps our crawler from the path, whatever an archive holds. */
type BodyResult =
  Pick<Row, 'llms' | 'readings' | 'signals' | 'mistakes'> | 'not-a-file' | 'too-intricate' | 'opted-out';

/** A third of real files are a platform's default, byte for byte, so recent results are kept by the body's hash. */
const REMEMBERED = 2000;
const recent = new WeakMap<readonly CrawlerLabel[], Map<string, BodyResult>>();

function measure(body: Uint8Array, found: LlmsVerdict, crawlers: readonly CrawlerLabel[]): BodyResult {
  const robots = parseRobots(body);
  if (!isRobotsFile(body, robots)) return 'not-a-file';
  if (optsOut(robots)) return 'opted-out';
  const llms = found !== 'not-asked' && robots.isAllowed(OWN_TOKEN, '/llms.txt') ? found : 'not-asked';
  const result: BodyResult = { llms };
  try {
    result.readings = readAll(robots, crawlers);
  } catch (error) {
    if (error instanceof TooIntricateError) return 'too-intricate';
    throw error;
  }
  const signals = signalsOf(robots, body);
  if (signals) result.signals = signals;
  const mistakes = findMistakes(robots, { body, crawlers, llms });
  if (mistakes.length > 0) result.mistakes = mistakes;
  return result;
}

/** The fields of a row that follow from the body of its robots.txt. Rows share them: do not change them. */
export function measureBody(
  body: Uint8Array,
  sha256: string,
  llms: LlmsVerdict,
  crawlers: readonly CrawlerLabel[],
): BodyResult {
  let known = recent.get(crawlers);
  if (!known || known.size >= REMEMBERED) recent.set(crawlers, (known = new Map()));
  let result = known.get(llms + sha256);
  if (!result) known.set(llms + sha256, (result = measure(body, llms, crawlers)));
  return result;
}
