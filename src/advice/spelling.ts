import type { CrawlerLabel } from '../readings/crawler.ts';

/** In shorter names one letter is the difference between two real crawlers: CCBot and CBot, Bingbot and Pingbot. */
const SHORTEST_FOR_TYPOS = 9;
const MOST_LISTED = 200;
const REMEMBERED = 5000;

/** The crawlers that a User-agent line may have been meant for. */
export interface Meant {
  misspelt: CrawlerLabel[];
  /** Those of the operator or assistant that it names. */
  fleet: CrawlerLabel[];
  /** Those listed after the first word. */
  unread: CrawlerLabel[];
}

/** A name without its case, separators and version. */
const squash = (name: string): string =>
  name
    .toLowerCase()
    .replace(/\/.*/s, '')
    .replace(/[^a-z\d]/g, '');

/** Whether one added, dropped or changed letter, or one swapped pair, turns one word into the other. */
function isOneSlipApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  let [endA, endB] = [a.length, b.length];
  while (endA > start && endB > start && a[endA - 1] === b[endB - 1]) [endA, endB] = [endA - 1, endB - 1];
  if (endA - start <= 1 && endB - start <= 1) return true;
  return endA === endB && endA - start === 2 && a[start] === b[start + 1] && a[start + 1] === b[start];
}

const isAnagram = (a: string, b: string): boolean =>
  a.length === b.length && [...a].sort().join() === [...b].sort().join();

interface Spellings {
  /** By token in lower case. */
  byToken: Map<string, CrawlerLabel>;
  bySquashed: Map<string, CrawlerLabel>;
  /** An operator's current crawlers, by the squashed names of the operator and of its assistant. */
  byBrand: Map<string, CrawlerLabel[]>;
  /** The same few names fill most files. */
  recent: Map<string, Meant | null>;
}

const built = new WeakMap<readonly CrawlerLabel[], Spellings>();

/** The look-up tables for a list of crawlers, built once for each list. */
function spellingsOf(crawlers: readonly CrawlerLabel[]): Spellings {
  let spellings = built.get(crawlers);
  if (spellings) return spellings;
  spellings = {
    byToken: new Map(crawlers.map((crawler) => [crawler.token.toLowerCase(), crawler])),
    bySquashed: new Map(crawlers.map((crawler) => [squash(crawler.token), crawler])),
    byBrand: new Map(),
    recent: new Map(),
  };
  // A user fetcher bears its assistant's name: ChatGPT-User.
  for (const { token, operator } of crawlers.filter((crawler) => /-user$/i.test(crawler.token))) {
    const fleet = crawlers.filter((crawler) => crawler.operator === operator && !crawler.retired);
    for (const brand of [operator, token.slice(0, -'-user'.length)]) {
      for (const ending of ['', 'ai', 'bot', 'crawler']) spellings.byBrand.set(squash(brand) + ending, fleet);
    }
  }
  for (const token of spellings.bySquashed.keys()) spellings.byBrand.delete(token);
  built.set(crawlers, spellings);
  return spellings;
}

/** The crawler, if there is one, that a name on a User-agent line was meant for. */
function misspelt(name: string, { bySquashed }: Spellings): CrawlerLabel[] {
  const word = squash(name);
  const exact = bySquashed.get(word);
  if (exact) return [exact];
  for (const [token, crawler] of bySquashed) {
    if (isOneSlipApart(word, token) && (token.length >= SHORTEST_FOR_TYPOS || isAnagram(word, token))) return [crawler];
  }
  return [];
}

function unread(value: string, token: string, { byToken }: Spellings): CrawlerLabel[] {
  const find = (word = '') => byToken.get(word.toLowerCase());
  // Spaces separate only in a list that opens with a token: "OtherBot (compatible with Googlebot)" is no list.
  const items = value.split(find(token) ? /[\s,;|]/ : /[,;|]/, MOST_LISTED);
  return items.slice(1).flatMap((item) => find(/[\w-]+/.exec(item)?.[0]) ?? []);
}

/** `value` is a User-agent line's, and `token` the part of it that crawlers read. Null when it suggests no crawler. */
export function meantBy(value: string, token: string, crawlers: readonly CrawlerLabel[]): Meant | null {
  const spellings = spellingsOf(crawlers);
  let meant = spellings.recent.get(value);
  if (meant === undefined) {
    meant = {
      misspelt: misspelt(value, spellings),
      fleet: spellings.byBrand.get(squash(value)) ?? [],
      unread: unread(value, token, spellings),
    };
    if (Object.values(meant).flat().length === 0) meant = null;
    if (spellings.recent.size >= REMEMBERED) spellings.recent.clear();
    spellings.recent.set(value, meant);
  }
  return meant;
}
