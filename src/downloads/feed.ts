import { hash } from 'node:crypto';
import { Feed, type Item } from 'feed';
import { escapeMarkup } from '../charts/markup.ts';
import type { Edition, Revision } from '../editions/edition.ts';
import { type Census, LICENCE, type Panel, publisherOf, SITE_NAME } from '../figures/census.ts';
import { panel as headline } from '../figures/findings/panel.ts';
import type { Figure } from '../figures/figure.ts';
import { paths } from '../figures/paths.ts';
import { titleOf } from '../figures/subject.ts';
import { tallyOf } from '../figures/tally.ts';
import { longDate } from '../figures/words.ts';

/** A name-based UUID (RFC 9562, version 8), so that moving the site shows no entry as new. */
const idOf = (name: string): string =>
  hash('sha256', `${SITE_NAME}/${name}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, 'urn:uuid:$1-$2-8$3-8$4-$5');

function sentenceOf(census: Census, edition: Edition): string {
  return (headline({ ...census, edition, tally: tallyOf(edition), history: [edition] }) as Figure).sentence;
}

function entryOf(
  census: Census,
  edition: Edition,
  { revision, date }: Omit<Revision, 'reason'>,
  words: string[],
): Item {
  const [title, ...summary] = words.map(escapeMarkup);
  return {
    id: idOf(`${edition.panel}/${edition.date}/r${revision}`),
    link: census.url + (edition.kind === 'report' ? paths.report(edition) : paths.data(edition)),
    date: new Date(date),
    // The library writes both as HTML.
    title: title!,
    description: summary.join(' '),
  };
}

function entriesOf(census: Census, { superseded }: Panel, edition: Edition): Item[] {
  const name = `${titleOf(edition)}, ${longDate(edition.date)}`;
  const revisions = [...superseded.filter(({ date }) => date === edition.date), edition];
  const headlineOf = (revision: number): string | undefined => {
    const found = revisions.find((candidate) => candidate.revision === revision);
    return found && sentenceOf(census, found);
  };
  const corrections = edition.corrections.map((correction) => {
    const [was, now] = [headlineOf(correction.revision - 1), headlineOf(correction.revision)];
    const change = was === now ? 'The headline finding is unchanged.' : `It now reads: ${now} It read: ${was}`;
    const reason = `Revision ${correction.revision}: ${correction.reason.replace(/(?<![.!?])$/, '.')}`;
    return entryOf(census, edition, correction, [`Correction: ${name}`, reason, ...(was && now ? [change] : [])]);
  });
  const title = `${edition.kind === 'report' ? 'Report' : 'Pulse'}: ${name}`;
  const first = entryOf(census, edition, { revision: 1, date: edition.date }, [title, sentenceOf(census, edition)]);
  return [...corrections.reverse(), first];
}

/** The Atom feed: an entry for each edition and each correction, newest first. */
export function feed(census: Census): string {
  const entries = census.panels
    .flatMap((panel) => panel.editions.flatMap((edition) => entriesOf(census, panel, edition)))
    .sort((a, b) => b.date.getTime() - a.date.getTime());
  const atom = new Feed({
    id: idOf('feed'),
    title: SITE_NAME,
    description: 'Editions and corrections',
    link: census.url,
    feed: `${census.url}feed.xml`,
    updated: entries[0]!.date,
    author: { name: publisherOf(census).replace(/\p{Cc}/gu, ' ') },
    copyright: LICENCE.name,
    generator: false,
  });
  for (const entry of entries) atom.addItem(entry);
  return atom.atom1();
}
