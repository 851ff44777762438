import { describeMistake, type MistakeWords } from '../../advice/describe-mistake.ts';
import { describeReading, type ReadingWords } from '../../advice/describe-reading.ts';
import type { MistakeNote } from '../../advice/mistake.ts';
import { linesOf, quote } from '../../advice/quote.ts';
import type { Row } from '../../editions/edition.ts';
import { CATCH_ALL, type CrawlerLabel, type Purpose } from '../../readings/crawler.ts';
import type { Outcome } from '../../readings/outcome.ts';
import { type Reading, readingOf } from '../../readings/reading.ts';
import { readableBytes } from '../../robots/bytes.ts';

/** What was found in a file or on a site. */
export interface Findings extends Partial<Omit<Row, 'outcome'>> {
  /** The file's path, or the address that answered. */
  source: string;
  outcome: Outcome;
  /** Why there are no verdicts, when there is more to say than the outcome. */
  why?: string;
  body?: Uint8Array;
}

/** What `--json` prints. */
export interface Result extends Omit<Findings, 'body' | 'rank' | 'readings' | 'mistakes'> {
  /** The catch-all comes last, with no purpose. Empty when the site was not read. */
  crawlers: ({ token: string; purpose?: Purpose } & Reading & ReadingWords)[];
  mistakes: (MistakeNote & MistakeWords)[];
  /** Each line that a verdict or a mistake points to, by number, with unseen characters spelt out. */
  lines: Record<number, string>;
}

export function resultOf(findings: Findings, labels: CrawlerLabel[]): Result {
  const { body, readings, mistakes = [], ...rest } = findings;
  delete rest.rank;
  const all: (Partial<CrawlerLabel> & { token: string })[] = [...labels, { token: CATCH_ALL }];
  const crawlers = !readings
    ? []
    : all.map(({ token, purpose, fallback }) => {
        const reading = readingOf(readings, token);
        return { token, purpose, ...reading, ...describeReading(reading, { fallback }) };
      });
  const text = linesOf(new TextDecoder().decode(body && readableBytes(body)));
  const numbers = [
    ...crawlers.flatMap(({ line, agentLine }) => [line, agentLine]),
    ...mistakes.flatMap((m) => m.lines),
  ];
  return {
    ...rest,
    crawlers,
    mistakes: mistakes.map((mistake) => ({ ...mistake, ...describeMistake(mistake) })),
    lines: Object.fromEntries(numbers.filter((line) => line !== null).map((line) => [line, quote(text[line - 1]!)])),
  };
}
