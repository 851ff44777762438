import { describeAccess } from '../../advice/describe-reading.ts';
import { paths } from '../../figures/paths.ts';
import { lookUpPath } from '../../figures/sites/addresses.ts';
import type { TableHead } from '../../figures/sites/table.ts';
import type { Match, Strictest, View } from '../../figures/sites/view.ts';
import { longDate, number, outOf, plural } from '../../figures/words.ts';
import { isAi } from '../../readings/crawler.ts';
import { OUTCOME_NAMES } from '../../readings/outcome.ts';
import { ACCESS_NAMES } from '../../readings/reading.ts';
import { type Markup, markup, swatch } from './markup.ts';

/** How many rows are drawn at a time. */
export const PAGE_ROWS = 100;

function cells({ crawlers }: TableHead, { crawler }: View, verdict: Strictest): [verdict: string, why: string] {
  if (crawler) {
    const words = describeAccess(
      verdict,
      crawlers.find(({ token }) => token === crawler),
    );
    return [words.verdict, words.decidedBy];
  }
  const { access, count, named } = verdict;
  const byName = named === 0 ? '' : named === count ? ', by name' : `, ${named} by name`;
  return [ACCESS_NAMES[access], `${count} of ${crawlers.filter(isAi).length}${byName}`];
}

export const tableHeading = ({ crawler }: View): Markup =>
  markup`<tr><th scope="col" class="number">Rank</th><th scope="col">Site</th><th scope="col">${crawler ? `Verdict on ${crawler}` : 'Strictest verdict'}</th><th scope="col">${crawler ? 'Decided by' : 'AI crawlers with it'}</th></tr>`;

export function tableRows(root: string, head: TableHead, view: View, matches: Match[]): Markup {
  return markup`${matches.map(({ row: [domain, rank, outcome, , paged], verdict }) => {
    const [words, why] = verdict ? cells(head, view, verdict) : ['Not read', ''];
    return markup`<tr><td class="number">${rank === null ? '–' : number(rank)}</td><th scope="row"><a href="${root}${paged ? paths.site(domain) : lookUpPath(domain)}">${domain}</a></th><td>${verdict ? swatch(verdict.access) : markup`<i class="swatch"></i>`}${words}</td><td>${outcome === 'file' ? why : OUTCOME_NAMES[outcome]}</td></tr>`;
  })}`;
}

/** The count in view, with its base and date. */
export function tableSummary({ title, date }: TableHead, view: View, matches: Match[], read: number): string {
  const where = `in the “${title}” panel on ${longDate(date)}`;
  if (view.verdict === 'unread') return `${plural(matches.length, 'site')} could not be read ${where}.`;
  if (!view.verdict && !view.by) return `${plural(matches.length, 'site')} ${where}, ${number(read)} of them read.`;
  if (read === 0) return `No site of that rank and name was read ${where}.`;
  const base = view.rank || view.ending || view.q ? ' The base is the sites of that rank and name.' : '';
  return `${outOf(matches.length, read, 'sites read')} matched ${where}.${base}`;
}
