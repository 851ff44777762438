import { type CrawlerLabel, isAi } from '../readings/crawler.ts';
import { type Access, ACCESS_NAMES, type Reading, readingOf, type Readings } from '../readings/reading.ts';

export interface ReadingWords {
  /** A label: "Blocked", "Blocked with exceptions", "Partly blocked", "Allowed by name" or "Not blocked". */
  verdict: string;
  /** Whose rules decided: "Its own group", "Googlebot’s group", "The catch-all (*)" or "No group applies". */
  decidedBy: string;
  /** What the file asks of the crawler, as one sentence. */
  detail: string;
}

function detailOf({ access, homeClosed, pathRules }: Reading): string {
  if (access === 'blocked') return 'Asked to stay out of the whole site.';
  if (access === 'mostly') return 'Asked to stay out, apart from some paths.';
  if (homeClosed) return 'Asked to stay off the home page, but not the whole site.';
  if (access === 'partly') return 'Asked to stay out of some paths that are open to unnamed crawlers.';
  return pathRules ? 'May read the site, apart from some paths.' : 'May read the whole site.';
}

/** The words that follow from a reading's group and access alone. */
export function describeAccess(
  { group, access }: Pick<Reading, 'group' | 'access'>,
  crawler?: Pick<CrawlerLabel, 'fallback'>,
): Omit<ReadingWords, 'detail'> {
  const decidedBy = {
    named: 'Its own group',
    fallback: `${crawler?.fallback ?? 'Another crawler'}’s group`,
    'catch-all': 'The catch-all (*)',
    none: 'No group applies',
  }[group];
  const verdict = access === 'open' && group === 'named' ? 'Allowed by name' : ACCESS_NAMES[access];
  return { verdict, decidedBy };
}

/** A reading in plain words. For the catch-all's own reading, leave the crawler out. */
export function describeReading(reading: Reading, crawler?: Pick<CrawlerLabel, 'fallback'>): ReadingWords {
  return { ...describeAccess(reading, crawler), detail: detailOf(reading) };
}

/** All the AI crawlers' verdicts in one sentence. With a `day`, in words, it says what the file asked then. */
export function describeReadings(readings: Readings, crawlers: readonly CrawlerLabel[], day?: string): string {
  const [file, asks] = day ? [`On ${day}, its robots.txt`, 'asked'] : ['This file', 'asks'];
  const accesses = crawlers.filter(isAi).map(({ token }) => readingOf(readings, token).access);
  const count = (access: Access): number => accesses.filter((one) => one === access).length;
  const blocked = count('blocked') === accesses.length ? 'all' : `${count('blocked') || 'none'} of the`;
  const others = [
    count('mostly') > 0 && `${count('mostly')} to stay out with exceptions`,
    count('partly') > 0 && `${count('partly')} to stay out of part of it`,
  ].filter(Boolean);
  const rest = others.length > 0 ? ` It ${asks} ${others.join(', and ')}.` : '';
  return `${file} ${asks} ${blocked} ${accesses.length} AI crawlers to stay out of the whole site.${rest}`;
}
