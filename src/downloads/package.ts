import { LICENCE } from '../figures/census.ts';
import type { Download } from './catalogue.ts';
import { tablesOf } from './codebook.ts';
import { type Dataset, doiUrl, KEYWORDS, NOT_LICENSED } from './dataset.ts';
import type { Field } from './table.ts';

function fieldOf({ name, type, description, values }: Field): object {
  if (!values) return { name, type, description };
  const categories = Object.entries(values).map(([value, label]) => ({ value, label }));
  // Validators enforce only the constraint, and only the categories can carry meanings.
  return { name, type, description, categories, constraints: { enum: Object.keys(values) } };
}

function resourceOf(download: Download, sha256: string): object {
  const { name, holds, format, mediaType, bytes } = download;
  const [table] = tablesOf([download]);
  return {
    name: name.replace(/\.csv$/, '').replace(/[./]/g, '-'),
    path: name,
    description: holds,
    format,
    mediatype: mediaType,
    encoding: 'utf-8',
    bytes,
    hash: `sha256:${sha256}`,
    ...(table && {
      type: 'table',
      dialect: { delimiter: ',', lineTerminator: '\n' },
      schema: { fields: table.columns.map(fieldOf), primaryKey: table.key },
    }),
  };
}

/** A Frictionless Data Package, version 2, of some files. `hashes` holds each one's SHA-256 by name. */
export function dataPackage(dataset: Dataset, downloads: Download[], hashes: Map<string, string>): object {
  const { edition, title, description, publisher, url, updated, sources, doi, mirrors, successor } = dataset;
  return {
    $schema: 'https://datapackage.org/profiles/2.0/datapackage.json',
    name: `ai-crawler-census-${edition.panel}`,
    id: doi ? doiUrl(doi) : url,
    title,
    description: `${description} ${NOT_LICENSED}`,
    version: `${edition.date}.r${edition.revision}`,
    created: `${updated}T00:00:00Z`,
    homepage: url,
    supersededBy: successor?.url,
    mirrors: mirrors.length > 0 ? mirrors : undefined,
    keywords: KEYWORDS,
    licenses: [{ name: 'CC-BY-4.0', path: LICENCE.url, title: LICENCE.name }],
    contributors: [{ title: publisher, roles: ['creator'] }],
    sources: sources.length > 0 ? sources : undefined,
    resources: downloads.map((download) => resourceOf(download, hashes.get(download.name)!)),
  };
}
