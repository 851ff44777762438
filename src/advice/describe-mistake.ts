import { MAX_BYTES } from '../robots/index.ts';
import type { MistakeKind, MistakeNote } from './mistake.ts';

export interface MistakeWords {
  /** One short sentence, with no full stop. */
  title: string;
  /** What follows from it and how to mend it. It gives no line numbers: show the note's own beside it. */
  advice: string;
}

const MOST_NAMES = 4;

/** "A, B and C", or the first few and a count. */
function names(tokens: string[]): string {
  const shown = tokens.length > MOST_NAMES ? [...tokens.slice(0, 3), `${tokens.length - 3} more`] : tokens;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join();
}

/** `who` is the crawlers that the note lists or, when it lists none, those that follow the catch-all. */
const WORDS: Record<MistakeKind, (who: string) => [title: string, advice: string]> = {
  'open-run': (who) => [
    'A group with no rules runs into the next one',
    `Only an Allow or Disallow line ends a group; Crawl-delay, Content-Signal and blank lines do not. So the “Disallow: /” further down also closes the site to ${who}. To end the group, add an empty “Disallow:” line to it.`,
  ],
  'managed-allow': (who) => [
    'Cloudflare’s managed block undoes the site’s own “Disallow: /”',
    `Its “Allow: /” merges with the site’s own group and wins the tie, which opens the site to ${who}. To keep it closed, write “Disallow: /*”, which is longer and so wins, or turn the managed block off.`,
  ],
  'allow-undoes-disallow': (who) => [
    '“Allow: /” undoes “Disallow: /”',
    `Both apply to ${who}, and Allow wins a tie whatever the order. Remove the one that you do not mean. To open only the home page, write “Allow: /$”.`,
  ],
  'stray-characters': () => [
    'Stray characters hide a line from crawlers',
    'The line opens with a character that an editor may not show, such as a misplaced byte order mark or a non-breaking space, so crawlers skip it. Delete the line and type it again. In a saved copy, the fault may lie with the program that saved it.',
  ],
  'rules-above-groups': () => [
    'Rules stand above the first User-agent line',
    'They belong to no group, so crawlers ignore them. Move them under “User-agent: *”, or under the crawler that they are for.',
  ],
  'past-size-limit': () => [
    'The file is longer than crawlers have to read',
    `Google, and this census, stop after ${MAX_BYTES / 1024} KiB and ignore the rest. Shorten the file, or move the groups that matter most to the top.`,
  ],
  'misspelt-token': (who) => [
    'A crawler’s name looks misspelt',
    `No group names ${who}, though a line comes close. Capitals do not matter, but every letter and hyphen does. Correct the name.`,
  ],
  'unread-token': (who) => [
    'Only the first name on a User-agent line counts',
    `The rest of the line is skipped, so nothing here names ${who}. Give each crawler a User-agent line of its own, with only its name.`,
  ],
  'brand-for-token': (who) => [
    'A company or product is named in place of its crawlers',
    `Crawlers look only for their own names. Name the ones that you mean, out of ${who}.`,
  ],
  'retired-token': (who) => [
    'A retired name is blocked, and the current one is not',
    `The operator does not list this name, and a rule for it says nothing to ${who}. To cover that too, add it to the group.`,
  ],
  'cancels-catch-all': (who) => [
    'A named group cancels the catch-all’s rules',
    `A crawler with a group of its own ignores “User-agent: *”. So the paths that are closed there are open to ${who}. To keep them closed, repeat those Disallow lines in the named group.`,
  ],
  'search-shut-out': (who) => [
    'The catch-all also shuts out AI search',
    `Googlebot is let in by name, and every crawler that is not named is asked to stay out. That includes ${who}. If the site should appear in their answers, name them too.`,
  ],
  'llms-hidden': (who) => [
    'The site’s own rules hide its llms.txt',
    `/llms.txt is closed to ${who}. If it is there to be read, add “Allow: /llms.txt” to the group.`,
  ],
  'rule-without-slash': () => [
    'A Disallow line matches nothing',
    'Its value must start with “/” or “*”. Write “/private/” in place of “private/” or of a whole address.',
  ],
};

/** A note in plain words. An edition from a later version may hold a kind that this one cannot explain. */
export function describeMistake({ kind, tokens = [] }: MistakeNote): MistakeWords {
  if (!Object.hasOwn(WORDS, kind)) return { title: 'A likely mistake', advice: 'Run the file through the checker.' };
  const [title, advice] = WORDS[kind as MistakeKind](names(tokens) || 'every crawler that the file does not name');
  return { title, advice };
}
