import { topAndRest } from '../bands.ts';
import { BLOCKED_SERIES } from '../figure.ts';
import { dated, type Finder } from '../subject.ts';
import { blockingAny } from '../tally.ts';
import { compare, outOf, percentOf } from '../words.ts';
import { keyMeasures } from './key-figures.ts';

export const NO_RANKS = 'This edition has too few ranked sites to compare by rank.';

export const byRank: Finder = (subject) => {
  const bands = topAndRest(subject.edition, subject.tally.read);
  if (!bands) return NO_RANKS;
  const rows = keyMeasures(subject.tally).flatMap(({ name, tone, tokens }) =>
    bands.map(({ label, sites }) => ({
      group: name,
      label,
      tone,
      of: sites.length,
      counts: blockingAny(sites, tokens),
    })),
  );
  const [top, rest] = [rows[0]!, rows[1]!];
  const [a, b] = [top.counts[0]! / top.of, rest.counts[0]! / rest.of];
  const pair = `${percentOf(a)} against ${percentOf(b)}`;
  return {
    heading: compare(a, b, {
      more: `${top.label} block AI crawlers more often than the rest: ${pair}`,
      less: `${top.label} block AI crawlers less often than the rest: ${pair}`,
      same: `${top.label} block AI crawlers as often as the rest: ${percentOf(a)}`,
    }),
    title: 'Share of sites that block, at the top of the list and below it',
    sentence: dated(
      subject,
      `${outOf(top.counts[0]!, top.of, 'sites read')} at ${top.label.toLowerCase()} blocked an AI crawler by name, as did ${outOf(rest.counts[0]!, rest.of, 'sites read')} below them`,
    ),
    base: 'the sites read in each band',
    counted: [
      'Ranks are those of the panel’s list. Sites at the top differ from the rest in size, kind and ownership, so a gap between bands is no effect of rank itself.',
      'With few sites in a band, a gap may be chance. The page on the rules gives an interval for the difference and a test for trend.',
    ],
    kind: 'bars',
    labels: ['Band', 'Measure'],
    series: BLOCKED_SERIES,
    rows,
  };
};
