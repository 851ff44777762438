import type { Edition } from '../editions/edition.ts';
import type { Panel } from '../figures/census.ts';
import { type Comparison, compareEditions } from '../figures/changes.ts';
import { type Base, BASE_NAMES, baseOf } from '../figures/definitions.ts';
import { exhibitsOf, type Report } from '../figures/report.ts';
import { count, tallyOf } from '../figures/tally.ts';
import { OUTCOMES } from '../readings/outcome.ts';
import { LLMS_NAMES } from '../signals/llms.ts';
import { figureData, shareData } from './figure-data.ts';

const byKey = <Key extends string>(keys: readonly Key[], value: (key: Key) => unknown): object =>
  Object.fromEntries(keys.map((key) => [key, value(key)]));

function changeData(comparison: Comparison): object {
  const { before, common, changes, joined, left, becameReadable, becameUnreadable } = comparison;
  const of = common.after.length;
  const groups = Map.groupBy(changes, ({ crawler, kind, cause }) => `${crawler} ${kind} ${cause}`);
  return {
    since: before.date,
    readOnBothDates: of,
    sitesChanged: shareData({ count: new Set(changes.map(({ domain }) => domain)).size, of }),
    joined: joined.length,
    left: left.length,
    becameReadable: becameReadable.length,
    becameUnreadable: becameUnreadable.length,
    byCrawler: [...groups.values()].map((group) => {
      const { crawler, kind, cause } = group[0]!;
      return { crawler, kind, cause, ...shareData({ count: group.length, of }) };
    }),
  };
}

/** The panel holds only the newest revisions' comparisons, so a replaced one's is made here. */
function comparisonOf({ comparisons }: Panel, edition: Edition): Comparison | undefined {
  const found = comparisons.find(({ after }) => after.date === edition.date);
  return !found || found.after === edition ? found : compareEditions(found.before, edition);
}

/** stats.json: every number in a report. */
export function statsOf(panel: Panel, { edition, sections }: Report): object {
  const tally = tallyOf(edition);
  const { rows, optedOut } = edition;
  const comparison = comparisonOf(panel, edition);
  const answers = Object.keys(LLMS_NAMES).filter((verdict) => verdict !== 'not-asked');
  const crawlers = [...tally.crawlers].map(([token, counts]) => [
    token,
    Object.fromEntries(
      Object.entries(counts).map(([key, count]) => [key, shareData({ count, of: tally.read.length })]),
    ),
  ]);
  return {
    panel: edition.panel,
    date: edition.date,
    revision: edition.revision,
    bases: byKey(Object.keys(BASE_NAMES) as Base[], (base) => baseOf(tally, base).of),
    outcomes: byKey(OUTCOMES, (outcome) =>
      shareData({
        count: outcome === 'opted-out' ? optedOut.length : count(rows, (row) => row.outcome === outcome),
        of: tally.panel,
      }),
    ),
    llms: byKey(answers, (verdict) =>
      shareData({ count: count(tally.asked, ({ llms }) => llms === verdict), of: tally.asked.length }),
    ),
    aiCrawlers: tally.ai.length,
    crawlers: Object.fromEntries(crawlers),
    change: comparison ? changeData(comparison) : null,
    figures: Object.fromEntries(exhibitsOf(sections).map(({ figure }) => [figure.id, figureData(figure)])),
    notMeasured: Object.fromEntries(sections.flatMap(({ id, absence }) => (absence ? [[id, absence]] : []))),
  };
}
