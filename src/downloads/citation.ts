import type { Edition } from '../editions/edition.ts';
import type { Census } from '../figures/census.ts';
import { type Dataset, datasetOf, doiUrl } from './dataset.ts';

/** The paper that Tranco asks its users to cite. */
export const TRANCO_PAPER = {
  title: 'Tranco: A Research-Oriented Top Sites Ranking Hardened Against Manipulation',
  doi: '10.14722/ndss.2019.23386',
};

/** The list and the collector, a sentence each. */
export function creditsOf({ sources, edition }: Dataset): string[] {
  const credits = sources.map(({ title, path }) => (path ? `${title} (${path}).` : `${title}.`));
  const paper = `On Tranco, see Le Pochat et al. (2019), “${TRANCO_PAPER.title}” (${doiUrl(TRANCO_PAPER.doi)}).`;
  return edition.about.list?.trancoId ? [...credits, paper] : credits;
}

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');

export function plainCitation(census: Census, edition: Edition): string {
  const dataset = datasetOf(census, edition);
  const { publisher, updated, title, doi, url } = dataset;
  const work = `${publisher} (${updated.slice(0, 4)}). ${title} (revision ${edition.revision}) [Data set].`;
  return oneLine([work, ...creditsOf(dataset), doi ? doiUrl(doi) : url].join(' '));
}

// BibTeX counts braces even after a backslash, so those are spelt out too.
const TEX_NAMES: Record<string, string> = {
  '\\': 'backslash',
  '{': 'braceleft',
  '}': 'braceright',
  '~': 'asciitilde',
  '^': 'asciicircum',
  '<': 'less',
  '>': 'greater',
};
const tex = (text: string): string =>
  oneLine(text).replace(/[\\{}~^<>#$%&_]/g, (sign) => (TEX_NAMES[sign] ? `\\text${TEX_NAMES[sign]}{}` : `\\${sign}`));

export function bibtex(census: Census, edition: Edition): string {
  const dataset = datasetOf(census, edition);
  const fields = {
    // The inner braces keep an organisation's name whole, and a title's capitals.
    author: `{${tex(dataset.publisher)}}`,
    title: `{${tex(dataset.title)}}`,
    year: dataset.updated.slice(0, 4),
    howpublished: `Data set, revision ${edition.revision}`,
    doi: dataset.doi,
    url: dataset.url,
    note: tex(creditsOf(dataset).join(' ')),
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name} = {${value}},\n` : []));
  return `@misc{${dataset.name}-r${edition.revision},\n${lines.join('')}}`;
}
