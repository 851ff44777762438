import { styleText } from 'node:util';
import { describeSignals } from '../../advice/describe-signals.ts';
import { printable } from '../../advice/quote.ts';
import { PURPOSE_NAMES, PURPOSES } from '../../readings/crawler.ts';
import { OUTCOME_NAMES } from '../../readings/outcome.ts';
import type { Result } from './result.ts';

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', styleText('bold', title), ...lines.map((line) => `  ${line}`.trimEnd())] : [];

/** Breaks prose at spaces, into lines of at most 96 characters. */
const wrap = (text: string): string[] => text.match(/\S.{0,95}(?= |$)/g) ?? [];

function verdicts({ crawlers, lines }: Result): string[] {
  const columns = ['token', 'verdict', 'decidedBy'] as const;
  const widths = columns.map((column) => Math.max(...crawlers.map((crawler) => crawler[column].length)) + 2);
  const row = (crawler: Result['crawlers'][number]): string => {
    const line = crawler.line ?? crawler.agentLine;
    const cells = columns.map((column, index) => crawler[column].padEnd(widths[index]!));
    return cells.join('') + (line === null ? '' : `line ${line}: ${lines[line]}`);
  };
  return [...PURPOSES, undefined].flatMap((purpose) =>
    section(
      purpose ? PURPOSE_NAMES[purpose] : 'Every other crawler',
      crawlers.filter((crawler) => crawler.purpose === purpose).map(row),
    ),
  );
}

/** The result for a terminal. */
export function textOf(result: Result): string {
  const { source, outcome, status, why, lines } = result;
  const title = styleText('bold', printable(source));
  const what = `${OUTCOME_NAMES[outcome]}${status ? ` (HTTP ${status})` : ''}.`;
  if (result.crawlers.length === 0) return [title, ...wrap(`No verdicts. ${why ?? what}`)].join('\n');
  const mistakes = result.mistakes.flatMap((mistake) => [
    mistake.title,
    ...mistake.lines.map((line) => `  line ${line}: ${lines[line]}`),
    ...wrap(mistake.advice).map((line) => `  ${line}`),
  ]);
  const signals = describeSignals(result).map(({ name, text }) => `${name}: ${text}`);
  return [
    title,
    what,
    ...verdicts(result),
    ...section('Signals', signals),
    ...section('Likely mistakes', mistakes.length > 0 ? mistakes : ['None found.']),
  ].join('\n');
}
