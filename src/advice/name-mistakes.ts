import { CATCH_ALL, type CrawlerLabel } from '../readings/crawler.ts';
import { type Finder, noteOn, type Subject } from './mistake.ts';
import { misspelt, spellingsOf, squash } from './spelling.ts';

const MOST_LISTED = 200;

/** The User-agent lines that were meant for a crawler that the file never names. */
function missed(subject: Subject, meant: (value: string, token: string) => CrawlerLabel[]): [CrawlerLabel, number][] {
  const { robots, named } = subject;
  const hits: [CrawlerLabel, number][] = [];
  for (const { agents } of robots.blocks()) {
    for (const { line, token } of agents) {
      if (token === CATCH_ALL) continue;
      for (const crawler of meant(robots.value(line), token)) {
        if (!named.has(crawler) && !crawler.retired) hits.push([crawler, line]);
      }
    }
  }
  return hits;
}

export const misspeltToken: Finder = (subject) =>
  noteOn(
    'misspelt-token',
    missed(subject, (value) => misspelt(value, subject.crawlers)),
  );

/** "ChatGPT" or "OpenAI" as a name, in a file that names none of that operator's crawlers. */
export const brandForToken: Finder = (subject) => {
  const { byBrand } = spellingsOf(subject.crawlers);
  const hits = missed(subject, (value) => {
    const fleet = byBrand.get(squash(value)) ?? [];
    return fleet.some((crawler) => subject.named.has(crawler)) ? [] : fleet;
  });
  return noteOn('brand-for-token', hits);
};

/** A list of names on one line, or a whole User-Agent header, of which crawlers read only the first word. */
export const unreadToken: Finder = (subject) => {
  const { byToken } = spellingsOf(subject.crawlers);
  const hits = missed(subject, (value, token) => {
    if (value.length === token.length) return [];
    const find = (word = '') => byToken.get(word.toLowerCase());
    // Spaces separate only in a list that opens with a token: "OtherBot (compatible with Googlebot)" is no list.
    const items = value.split(find(token) ? /[\s,;|]/ : /[,;|]/, MOST_LISTED);
    return items.slice(1).flatMap((item) => find(/[\w-]+/.exec(item)?.[0]) ?? []);
  });
  return noteOn('unread-token', hits);
};

/** A retired name is closed out while its operator's training crawler is neither named nor closed out. */
export const retiredToken: Finder = ({ crawlers, named, catchAll, closing }) => {
  const hits: [CrawlerLabel, number][] = [];
  for (const [old, group] of named) {
    if (!old.retired || !closing.has(group) || closing.has(catchAll)) continue;
    // Not `successor`, which editions do not keep: measuring again must give the same note.
    const current = crawlers.find((c) => c.operator === old.operator && c.purpose === 'training' && !c.retired);
    if (current && !named.has(current)) hits.push([current, group.agentLines[0]!]);
  }
  return noteOn('retired-token', hits);
};
