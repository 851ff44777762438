import type { Download } from './catalogue.ts';

/** Lines that load readings.csv, in all its parts, and count the sites that block a crawler by name. */
export function snippets(folderUrl: string, downloads: Download[], crawler: string): Record<string, string> {
  const parts = downloads.filter(({ kind }) => kind === 'readings.csv');
  const urls = parts.map(({ name }) => `'${folderUrl.replaceAll("'", '%27')}${name}'`).join(', ');
  const whole = parts.length === 1;
  return {
    pandas: `import pandas as pd
readings = ${whole ? `pd.read_csv(${urls})` : `pd.concat(map(pd.read_csv, [${urls}]))`}
print(len(readings.query("crawler == '${crawler}' and group == 'named' and access == 'blocked'")))`,
    R: `readings <- ${whole ? `read.csv(${urls})` : `do.call(rbind, lapply(c(${urls}), read.csv))`}
nrow(subset(readings, crawler == '${crawler}' & group == 'named' & access == 'blocked'))`,
    DuckDB: `INSTALL httpfs; LOAD httpfs;
SELECT count(*) FROM read_csv(${whole ? urls : `[${urls}]`})
WHERE crawler = '${crawler}' AND "group" = 'named' AND access = 'blocked';`,
  };
}
