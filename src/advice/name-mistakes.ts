import type { CrawlerLabel } from '../readings/crawler.ts';
import { type Finder, noteOn, type Subject } from './mistake.ts';
import type { Meant } from './spelling.ts';

/** The User-agent lines that were meant for a crawler that the file never names. */
function missed({ suspects, named }: Subject, pick: (meant: Meant) => CrawlerLabel[]): [CrawlerLabel, number][] {
  const hits: [CrawlerLabel, number][] = [];
  for (const { line, meant } of suspects) {
    for (const crawler of pick(meant)) if (!named.has(crawler) && !crawler.retired) hits.push([crawler, line]);
  }
  return hits;
}

export const misspeltToken: Finder = (subject) =>
  noteOn(
    'misspelt-token',
    missed(subject, ({ misspelt }) => misspelt),
  );

/** "ChatGPT" or "OpenAI" as a name, in a file that names none of that operator's crawlers. */
export const brandForToken: Finder = (subject) =>
  noteOn(
    'brand-for-token',
    missed(subject, ({ fleet }) => (fleet.some((crawler) => subject.named.has(crawler)) ? [] : fleet)),
  );

/** A list of names on one line, or a whole User-Agent header, of which crawlers read only the first word. */
export const unreadToken: Finder = (subject) =>
  noteOn(
    'unread-token',
    missed(subject, ({ unread }) => unread),
  );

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
