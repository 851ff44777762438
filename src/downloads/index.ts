import type { Census, Panel } from '../figures/census.ts';
import { paths, type SiteFile } from '../figures/paths.ts';
import { datasetOf } from './dataset.ts';
import { pulseFiles, reportFiles } from './edition.ts';
import { feed } from './feed.ts';
import { headersFile } from './headers.ts';
import { ownLlms, ownRobots } from './own-files.ts';
import { tableFiles } from './table.ts';
import { changeRows, CHANGES } from './tables/changes.ts';
import { crawlerRows, SERIES } from './tables/crawlers.ts';

function* under(folder: string, files: Iterable<SiteFile>): Generator<SiteFile> {
  for (const { path, content } of files) yield { path: folder + path, content };
}

function* panelFiles(census: Census, panel: Panel): Generator<SiteFile> {
  const reports = [...panel.reports, ...panel.supersededReports];
  for (const edition of [...panel.editions, ...panel.superseded]) {
    const report = reports.find((candidate) => candidate.edition === edition);
    yield* under(datasetOf(census, edition).folder, report ? reportFiles(census, panel, report) : pulseFiles(edition));
  }
  yield* under(paths.panelData(panel.id), tableFiles(SERIES, panel.editions.flatMap(crawlerRows)));
  yield* under(paths.panelData(panel.id), tableFiles(CHANGES, changeRows(census, panel)));
}

/** Every file under /data/, and those at the root that are for machines. Each is made only when it is asked for. */
export function* downloadFiles(census: Census): Generator<SiteFile> {
  for (const panel of census.panels) yield* panelFiles(census, panel);
  yield { path: 'feed.xml', content: feed(census) };
  yield { path: '_headers', content: headersFile(census) };
  yield { path: 'robots.txt', content: ownRobots(census) };
  yield { path: 'llms.txt', content: ownLlms(census) };
}
