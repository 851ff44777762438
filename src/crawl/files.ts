import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { isDate, snapshotFolder, snapshotPath, today } from '../snapshots/place.ts';
import type { SnapshotInfo } from '../snapshots/write.ts';
import { siteOf } from './manners.ts';

/** Which crawl: one panel on one date, or one shard of that. */
export type CrawlId = Omit<SnapshotInfo, 'about'>;

/** An unfinished crawl older than this is no longer one day's reading, so only `--date` resumes it. */
const RESUME_DAYS = 7;

/** A site's shard depends on its name alone, so it stays the same from crawl to crawl. */
export const inShard = (domain: string, shard: CrawlId['shard']): boolean =>
  !shard || crc32(siteOf(domain)) % shard.count === shard.index - 1;

/** Where a crawl's WARC is while it runs, and once it has finished. */
export function filesOf(data: string, { panel, date, shard }: CrawlId): { journal: string; finished: string } {
  const finished = shard
    ? join(snapshotFolder(data, panel, date), `shard-${shard.index}-of-${shard.count}.warc.gz`)
    : snapshotPath(data, panel, date);
  return { journal: `${finished}.part`, finished };
}

/** The dates before this one that have a snapshot folder, newest first. */
function datesBefore(data: string, { panel, date }: CrawlId): string[] {
  const folder = dirname(snapshotFolder(data, panel, date));
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => isDate(name) && name < date)
    .sort()
    .reverse();
}

/** Today, unless a crawl that began in the last few days has made no edition yet. */
export function dateToCrawl(data: string, id: Omit<CrawlId, 'date'>, hasEdition: (date: string) => boolean): string {
  const now = today();
  const latest = [now, ...datesBefore(data, { ...id, date: now })].find((date) =>
    Object.values(filesOf(data, { ...id, date })).some(existsSync),
  );
  if (!latest || hasEdition(latest) || Date.parse(now) - Date.parse(latest) > RESUME_DAYS * 86_400_000) return now;
  // A finished shard makes no edition of its own.
  return id.shard && !existsSync(filesOf(data, { ...id, date: latest }).journal) ? now : latest;
}

/** The newest earlier WARC at hand that covers this crawl's domains: the same shard, or a whole snapshot. */
export function previousWarc(data: string, id: CrawlId): string | undefined {
  return datesBefore(data, id)
    .flatMap((date) => [filesOf(data, { ...id, date }).finished, snapshotPath(data, id.panel, date)])
    .find(existsSync);
}
