import { hash } from 'node:crypto';
import type { Edition } from '../editions/edition.ts';
import type { Census, Panel } from '../figures/census.ts';
import type { SiteFile } from '../figures/paths.ts';
import type { Report } from '../figures/report.ts';
import { downloadsIn } from './catalogue.ts';
import { bibtex } from './citation.ts';
import { json } from './csv.ts';
import { type Dataset, datasetOf } from './dataset.ts';
import { citationFile, zenodoMetadata } from './deposit.ts';
import { domainJsonFiles } from './domains-json.ts';
import { methodologyOf } from './methodology.ts';
import { dataPackage } from './package.ts';
import { licenceText, readme } from './readme.ts';
import { statsOf } from './stats.ts';
import { tableFiles } from './table.ts';
import { citedPageFiles } from './tables/cited-pages.ts';
import { crawlerRows, CRAWLERS } from './tables/crawlers.ts';
import { domainFiles } from './tables/domains.ts';
import { readingFiles } from './tables/readings.ts';
import { type Member, memberOf, zipFiles } from './zip.ts';

/** All that a pulse publishes. Here and below, a path is within the edition's folder. */
export function* pulseFiles(edition: Edition): Generator<SiteFile> {
  yield* tableFiles(CRAWLERS, crawlerRows(edition));
  yield* domainFiles(edition);
}

/** These hold no address and no setting, so their checksums are the same whoever builds them. */
function* dataFiles({ data }: Census, panel: Panel, report: Report): Generator<SiteFile> {
  const { edition } = report;
  yield* pulseFiles(edition);
  yield* readingFiles(edition);
  yield* domainJsonFiles(edition);
  yield { path: 'stats.json', content: json(statsOf(panel, report)) };
  yield* citedPageFiles(data, edition);
  yield { path: 'methodology.json', content: json(methodologyOf(edition)) };
}

/** Passes the data files on one at a time, then describes them. */
function* described(census: Census, dataset: Dataset, data: Iterable<SiteFile>): Generator<SiteFile> {
  const sizes = new Map<string, number>();
  const hashes = new Map<string, string>();
  for (const file of data) {
    sizes.set(file.path, Buffer.byteLength(file.content));
    hashes.set(file.path, hash('sha256', file.content));
    yield file;
  }
  const downloads = downloadsIn(sizes);
  yield { path: 'datapackage.json', content: json(dataPackage(dataset, downloads, hashes)) };
  yield { path: 'README.md', content: readme(census, dataset, downloads) };
  yield { path: 'LICENSE.txt', content: licenceText(census, dataset) };
  yield { path: 'CITATION.cff', content: citationFile(dataset) };
  yield { path: 'citation.bib', content: `${bibtex(census, dataset.edition)}\n` };
  yield { path: 'zenodo.json', content: json(zenodoMetadata(dataset)) };
}

/** A report's whole dataset, then the same as a ZIP. */
export function* reportFiles(census: Census, panel: Panel, report: Report): Generator<SiteFile> {
  const dataset = datasetOf(census, report.edition);
  const members: Member[] = [];
  for (const file of described(census, dataset, dataFiles(census, panel, report))) {
    members.push(memberOf(file));
    yield file;
  }
  yield* zipFiles(dataset, members);
}
