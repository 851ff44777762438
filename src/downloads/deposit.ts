import { stringify } from 'yaml';
import { escapeMarkup } from '../charts/markup.ts';
import { creditsOf, TRANCO_PAPER } from './citation.ts';
import { type Dataset, KEYWORDS, NOT_LICENSED } from './dataset.ts';

const abstractOf = (dataset: Dataset): string[] => [dataset.description, ...creditsOf(dataset), NOT_LICENSED];

/** CITATION.cff, version 1.2.0. */
export function citationFile(dataset: Dataset): string {
  const { edition, title, publisher, updated, doi, url, successor } = dataset;
  const { collector, source } = edition.about;
  const archive = { type: 'data', title: 'The saved files', authors: [{ name: collector }], url: source };
  const citation = {
    'cff-version': '1.2.0',
    message: successor
      ? `This revision was replaced by the one at ${successor.url}. Cite that one, unless you used this.`
      : 'If you use this dataset, cite it, and credit the sources that its abstract names.',
    type: 'dataset',
    title,
    authors: [{ name: publisher }],
    abstract: abstractOf(dataset).join(' '),
    version: `r${edition.revision}`,
    'date-released': updated,
    doi,
    url,
    license: 'CC-BY-4.0',
    keywords: KEYWORDS,
    references: collector ? [archive] : undefined,
  };
  // Quotes keep a date, or a publisher called "No", as text for readers of YAML 1.1.
  return stringify(citation, { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', lineWidth: 0 });
}

/** The metadata of a Zenodo deposit, which would otherwise give a dataset to the public domain. */
export function zenodoMetadata(dataset: Dataset): object {
  const { edition, title, publisher, updated, url, sources, successor } = dataset;
  const { collector, list } = edition.about;
  const related = (relation: string, identifier?: string): object[] => (identifier ? [{ identifier, relation }] : []);
  return {
    upload_type: 'dataset',
    title,
    creators: [{ name: publisher }],
    contributors: collector ? [{ name: collector, type: 'DataCollector' }] : undefined,
    description: `<p>${escapeMarkup(abstractOf(dataset).join(' '))}</p>`,
    publication_date: updated,
    version: `r${edition.revision}`,
    access_right: 'open',
    license: 'cc-by-4.0',
    keywords: KEYWORDS,
    related_identifiers: [
      ...related('isIdenticalTo', url),
      ...related('isObsoletedBy', successor?.url),
      ...sources.flatMap(({ path }) => related('isDerivedFrom', path)),
      ...related('cites', list?.trancoId && TRANCO_PAPER.doi),
    ],
  };
}
