import type { Block, Robots } from '../robots/index.ts';

/** The records that belong to the group that they stand in, unlike Sitemap. */
const GROUP_RECORD = /^(crawl-delay|request-rate|visit-time|noindex|content-signal|content-usage|license)$/;

export const groupRecords = ({ others }: Block): number[] =>
  others.filter(({ key }) => GROUP_RECORD.test(key)).map(({ line }) => line);

/**
 * The lines that must go when some User-agent lines do: whatever was there only for them, and would otherwise
 * pass to the group above.
 */
export function orphansOf(robots: Robots, leaving: ReadonlySet<number>): number[] {
  return robots
    .blocks()
    .slice(1)
    .flatMap((block) => {
      const records = groupRecords(block);
      if (block.agents.every(({ line }) => leaving.has(line)))
        return [...records, ...block.rules.map(({ line }) => line)];
      // Within a run, a record is written for the names directly above it.
      const orphans: number[] = [];
      let [next, wanted] = [0, false];
      for (const record of records) {
        if ((block.agents[next]?.line ?? Infinity) < record) wanted = false;
        for (; (block.agents[next]?.line ?? Infinity) < record; next++)
          wanted ||= !leaving.has(block.agents[next]!.line);
        if (!wanted) orphans.push(record);
      }
      return orphans;
    });
}
