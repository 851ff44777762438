import type { Download } from './catalogue.ts';
import type { Table } from './table.ts';
import { CHANGES } from './tables/changes.ts';
import { CITED_PAGES } from './tables/cited-pages.ts';
import { CRAWLERS, SERIES } from './tables/crawlers.ts';
import { DOMAINS } from './tables/domains.ts';
import { READINGS } from './tables/readings.ts';

const TABLES: Table[] = [CRAWLERS, DOMAINS, READINGS, CITED_PAGES, SERIES, CHANGES];

/** The tables among some downloads, once each however many parts they have. */
export const tablesOf = (downloads: Download[]): Table[] =>
  TABLES.filter(({ file }) => downloads.some(({ kind }) => kind === file));
