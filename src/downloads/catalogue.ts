/** Each kind of file in a data folder, in the order that pages list them. `main` ones are offered beside a report. */
const KINDS = {
  '.zip': { main: true, holds: 'Every file of this edition in one archive, with the codebook and the licence' },
  'crawlers.csv': { main: true, holds: 'One row for each crawler: how many sites block it, under each definition' },
  'domains.csv': { main: true, holds: 'One row for each domain: its rank, whether it was read, and its llms.txt' },
  'readings.csv': { main: true, holds: 'One row for each site read and each crawler: what its robots.txt says' },
  'domains.json': { main: true, holds: 'All that was measured on each domain, with signals and line numbers' },
  'stats.json': { main: true, holds: 'Every number in the report, with its count and base' },
  'citations/pages.csv': { main: false, holds: 'One row for each page that an AI engine cited, with its verdicts' },
  'citations/summary.json': { main: false, holds: 'Each engine’s cited pages, counted against the sites’ rules' },
  'series.csv': {
    main: true,
    holds: 'One row for each date and crawler: every edition’s counts',
  },
  'changes.csv': { main: true, holds: 'One row for each verdict that changed, among sites read on both dates' },
  'methodology.json': { main: false, holds: 'The sources, limits, crawlers and definitions that this edition used' },
  'datapackage.json': { main: false, holds: 'The Frictionless Data Package: the codebook and SHA-256 checksums' },
  'README.md': { main: false, holds: 'What the dataset is, and its codebook as text' },
  'LICENSE.txt': { main: false, holds: 'The licence, and what it leaves out' },
  'CITATION.cff': { main: false, holds: 'The citation, for reference managers and GitHub' },
  'citation.bib': { main: false, holds: 'The citation, as BibTeX' },
  'zenodo.json': { main: false, holds: 'The metadata for a deposit at Zenodo' },
};
const ORDER = Object.keys(KINDS);

const MEDIA_TYPES: Record<string, string> = { csv: 'text/csv', json: 'application/json', zip: 'application/zip' };

export interface Download {
  /** Its path within the folder. */
  name: string;
  kind: keyof typeof KINDS;
  main: boolean;
  holds: string;
  /** Its number, when the whole was too large for one file. */
  part?: string;
  format: string;
  mediaType: string;
  bytes: number;
}

/** What a file is, by its name in a data folder. Gives nothing for one in a folder further down. */
function downloadOf(name: string, bytes: number): Download[] {
  const part = /-part(\d+)(?=\.\w+$)/.exec(name);
  const kind = name.replace(part?.[0] ?? '', '').replace(/^[^/]+(?=\.zip$)/, '') as Download['kind'];
  if (!Object.hasOwn(KINDS, kind)) return [];
  const { main, holds } = KINDS[kind];
  const format = name.split('.').at(-1)!;
  const mediaType = MEDIA_TYPES[format] ?? 'text/plain';
  return [{ name, kind, main, holds, part: part?.[1], format, mediaType, bytes }];
}

/** The downloads in a folder, from the size of each file by its path. */
export function downloadsIn(sizes: Iterable<[path: string, bytes: number]>, folder = ''): Download[] {
  const downloads: Download[] = [];
  for (const [path, bytes] of sizes) {
    if (path.startsWith(folder)) downloads.push(...downloadOf(path.slice(folder.length), bytes));
  }
  return downloads.sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
}
