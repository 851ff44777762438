import type { Download } from './catalogue.ts';

/** Lines that load readings.csv, in all its parts, and count the sites that block a crawler by name. */
export function snippets(folderUrl: string, downloads: Download[], crawler: string): Record<string, string> {
  const parts = downloads.filter(({ kind }) => kind === 'readings.csv');
  const addresses = parts.map(({ name }) => `'${folderUrl.replaceAll("'", '%27')}${name}'`);
  const urls = addresses.join(', ');
  const whole = parts.length === 1;
  return {
    pandas: `import pandas as pd
readings = ${whole ? `pd.read_csv(${urls})` : `pd.concat(map(pd.read_csv, [${urls}]))`}
print(len(readings.query("crawler == '${crawler}' and group == 'named' and access == 'blocked'")))`,
    R: `readings <- ${whole ? `read.csv(${urls})` : `do.call(rbind, lapply(c(${urls}), read.csv))`}
nrow(subset(readings, crawler == '${crawler}' & group == 'named' & access == 'blocked'))`,
    // Reading a URL would need an extension, so the files are fetched first.
    'DuckDB, in a shell': `curl -fsS --remote-name-all ${addresses.join(' ')}
duckdb -c "SELECT count(*) FROM read_csv([${parts.map(({ name }) => `'${name}'`).join(', ')}]) r
  WHERE r.crawler = '${crawler}' AND r.group = 'named' AND r.access = 'blocked'"`,
  };
}
