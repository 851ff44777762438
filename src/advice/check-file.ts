import type { CrawlerLabel } from '../readings/crawler.ts';
import { isRobotsFile, isUtf16 } from '../readings/outcome.ts';
import { TooIntricateError } from '../readings/pattern-tree.ts';
import { readAll } from '../readings/read.ts';
import type { Readings } from '../readings/reading.ts';
import { parseRobots, type Robots } from '../robots/index.ts';
import { type Signals, signalsOf } from '../signals/robots.ts';
import { findMistakes } from './find-mistakes.ts';
import type { MistakeNote } from './mistake.ts';

export type CheckedFile =
  | { outcome: 'file'; robots: Robots; readings: Readings; signals?: Signals; mistakes: MistakeNote[] }
  | { outcome: 'not-a-file' | 'too-intricate'; why: string };

/** Why crawlers find no rules in a body, and what to do about it. Gives nothing for a robots.txt. */
export function whyNotAFile(body: Uint8Array, robots: Robots): string | undefined {
  if (isUtf16(body)) {
    return 'The file is saved as UTF-16, which Windows also calls “Unicode”. Crawlers read only UTF-8, so they find no rules in it. Save it again as UTF-8.';
  }
  if (isRobotsFile(body, robots)) return undefined;
  const opening = new TextDecoder().decode(body.subarray(0, 512)).trimStart();
  if (opening.startsWith('<')) return 'This is a web page, not a robots.txt: crawlers find no rules in it.';
  if (/^(\{\\rtf|PK|%PDF)/.test(opening)) {
    return 'This is a formatted document, so crawlers find no rules in it. Save it again as plain text, in UTF-8.';
  }
  return 'This is not a robots.txt: it has no Disallow line, and opens with neither a comment nor a line such as “User-agent: *”.';
}

/** All that the census would say of a file that an owner brings. */
export function checkFile(body: Uint8Array, crawlers: readonly CrawlerLabel[]): CheckedFile {
  const robots = parseRobots(body);
  const why = whyNotAFile(body, robots);
  if (why) return { outcome: 'not-a-file', why };
  try {
    return {
      outcome: 'file',
      robots,
      readings: readAll(robots, crawlers),
      signals: signalsOf(robots, body),
      mistakes: findMistakes(robots, { body, crawlers }),
    };
  } catch (error) {
    if (error instanceof TooIntricateError) return { outcome: 'too-intricate', why: error.message };
    throw error;
  }
}
