import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SiteFile } from '../figures/paths.ts';

/** Writes files under `site`, one at a time, and gives each path's size in bytes. */
export async function writeFiles(
  site: string,
  ...sources: (Iterable<SiteFile> | AsyncIterable<SiteFile>)[]
): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  for (const source of sources) {
    for await (const { path, content } of source) {
      mkdirSync(dirname(join(site, path)), { recursive: true });
      writeFileSync(join(site, path), content);
      sizes.set(path, Buffer.byteLength(content));
    }
  }
  return sizes;
}
