import { type Census, LICENCE, SITE_NAME } from '../figures/census.ts';
import { paths } from '../figures/paths.ts';
import { exhibitsOf } from '../figures/report.ts';
import { markdownText } from './readme.ts';

export const ownRobots = ({ url }: Census): string =>
  `# Every crawler is welcome. Our measurements are under ${LICENCE.name}.\nUser-agent: *\nAllow: /\n\nSitemap: ${url}sitemap-index.xml\n`;

export function ownLlms({ url, panels }: Census): string {
  const link = (name: string, path: string, note: string): string =>
    `- [${markdownText(name)}](${url}${path}): ${markdownText(note)}`;
  const newest = panels.map(({ title, reports }) => ({ title, ...reports.at(-1)! }));
  return [
    `# ${SITE_NAME}`,
    '',
    `> What websites tell AI crawlers in robots.txt and llms.txt, measured on dated panels of domains. Quote each share with its count, base and date. Our measurements are under ${LICENCE.name}.`,
    '',
    '## Newest reports',
    '',
    ...newest.map(({ title, edition, sections }) =>
      link(title, paths.report(edition), exhibitsOf(sections)[0]!.figure.sentence),
    ),
    '',
    '## Data',
    '',
    ...newest.map(({ title, edition }) =>
      link(`${title}: stats.json`, `${paths.data(edition)}stats.json`, 'Every number in that report'),
    ),
    link('All editions', 'data/', 'CSV and JSON files, with codebooks'),
    '',
    '## Method',
    '',
    link('Method', 'method/', 'What each verdict and base means'),
    link('Crawlers', 'crawlers/', 'Who runs each crawler, and what for'),
    '',
  ].join('\n');
}
