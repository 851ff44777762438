import type { CrawlerLabel } from '../readings/crawler.ts';

/** In shorter names one letter is the difference between two real crawlers: CCBot and CBot, Bingbot and Pingbot. */
const SHORTEST_FOR_TYPOS = 9;

/** A name without its case, separators and version. */
export const squash = (name: string): string =>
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
}

const built = new WeakMap<readonly CrawlerLabel[], Spellings>();

/** The look-up tables for a list of crawlers, built once for each list. */
export function spellingsOf(crawlers: readonly CrawlerLabel[]): Spellings {
  let spellings = built.get(crawlers);
  if (spellings) return spellings;
  spellings = {
    byToken: new Map(crawlers.map((crawler) => [crawler.token.toLowerCase(), crawler])),
    bySquashed: new Map(crawlers.map((crawler) => [squash(crawler.token), crawler])),
    byBrand: new Map(),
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
export function misspelt(name: string, crawlers: readonly CrawlerLabel[]): CrawlerLabel[] {
  const { bySquashed } = spellingsOf(crawlers);
  const word = squash(name);
  const exact = bySquashed.get(word);
  if (exact) return [exact];
  for (const [token, crawler] of bySquashed) {
    if (isOneSlipApart(word, token) && (token.length >= SHORTEST_FOR_TYPOS || isAnagram(word, token))) return [crawler];
  }
  return [];
}
