import type { CrawlerLabel } from '../../readings/crawler.ts';
import { BASE_NAMES, baseOf, basesOf, BLOCKING_DEFINITIONS, DEFINITIONS, meeting } from '../definitions.ts';
import { type Figure, type FigureRow, SITES } from '../figure.ts';
import { byCounts, dated, type Finder, focusOf, NOTHING_READ, type Subject } from '../subject.ts';
import { counted, number, outOf, percent } from '../words.ts';

/** One crawler's figure under every definition and on every base, from the lowest answer to the highest. */
export function answersFor(
  subject: Pick<Subject, 'edition' | 'tally'>,
  crawler: CrawlerLabel,
): Omit<Figure, 'id'> | string {
  const { token, purpose } = crawler;
  if (subject.tally.read.length === 0) return NOTHING_READ;
  const all = BLOCKING_DEFINITIONS.flatMap((definition) =>
    basesOf(subject.tally).map((base): FigureRow => {
      const { sites, of } = baseOf(subject.tally, base);
      const headline = definition === 'by-name' && base === 'read';
      const note = `of ${counted(of, BASE_NAMES[base])}${headline ? ' (ours)' : ''}`;
      const counts = [meeting(sites, definition, [token])];
      return { label: DEFINITIONS[definition].name, note, tone: headline ? purpose : 'control', of, counts };
    }),
  );
  const rows = all.sort((a, b) => byCounts(b, a));
  const [low, high] = [rows[0]!, rows.at(-1)!];
  if (high.counts[0] === 0) return `No site names or blocks ${token} under any definition.`;
  const [least, most] = [percent(low.counts[0]!, low.of), percent(high.counts[0]!, high.of)];
  const tell = ({ label, note, counts, of }: FigureRow): string =>
    `${outOf(counts[0]!, of, note!.replace(/^of [\d,]+ | \(ours\)$/g, ''))} as “${label.toLowerCase().replace('google', 'Google')}”`;
  return {
    heading:
      least === most
        ? `Every way of counting gives ${most} for ${token}`
        : `The same files put ${token}’s block rate anywhere from ${least} to ${most}`,
    title: `Share of sites that “block” ${token}, counted in ${number(rows.length)} ways`,
    sentence: dated(subject, `${token}’s figure ran from ${tell(low)} to ${tell(high)}`),
    base: 'as named in each row',
    counted: [
      'Nothing changes from row to row but the definition and the base: the files and the date are the same. The coloured row is our headline. Lines are 95% intervals.',
      'By name: a group that names the crawler closes every path, with no exception. By any rule: the same, but the catch-all counts too. Home page closed: “/” is disallowed. Ordinary pages closed: so are /about, /products/example and /articles/example; one study also asks that Googlebot be let in. Named at all: a group names it, even to allow it.',
      ...(subject.tally.files.length === subject.tally.read.length
        ? ['Every site read here has a file, so the base “files read” gives the same answers as “sites read”.']
        : []),
    ],
    kind: 'dots',
    labels: ['Definition'],
    series: SITES,
    rows,
  };
}

export const answers: Finder = (subject) => {
  const focus = focusOf(subject.tally);
  return focus ? answersFor(subject, focus) : 'This edition measured no AI crawler.';
};
