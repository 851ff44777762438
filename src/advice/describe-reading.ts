import type { CrawlerLabel } from '../readings/crawler.ts';
import { ACCESS_NAMES, type Reading } from '../readings/reading.ts';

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

/** A reading in plain words. For the catch-all's own reading, leave the crawler out. */
export function describeReading(reading: Reading, crawler?: Pick<CrawlerLabel, 'fallback'>): ReadingWords {
  const { group, access } = reading;
  const decidedBy = {
    named: 'Its own group',
    fallback: `${crawler?.fallback ?? 'Another crawler'}’s group`,
    'catch-all': 'The catch-all (*)',
    none: 'No group applies',
  }[group];
  const verdict = access === 'open' && group === 'named' ? 'Allowed by name' : ACCESS_NAMES[access];
  return { verdict, decidedBy, detail: detailOf(reading) };
}
