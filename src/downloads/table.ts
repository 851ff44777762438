import type { SiteFile } from '../figures/paths.ts';
import { type Cell, csv } from './csv.ts';
import { inParts } from './parts.ts';

/** A column's entry in the codebook. */
export interface Field {
  name: string;
  type: 'string' | 'integer' | 'date';
  description: string;
  /** Every value that it can take, with its meaning. */
  values?: Record<string, string>;
}

/** A column is declared once, for the file and for the codebook. */
export interface Column<Item> extends Field {
  of: (item: Item) => Cell;
}

export interface Table<Entry extends Field = Field> {
  file: string;
  /** The columns that tell one row from another. */
  key: string[];
  columns: Entry[];
}

const ROWS_AT_ONCE = 1000;

export const lines = <Item>(columns: Column<Item>[], items: Item[]): string =>
  csv(items.map((item) => columns.map(({ of }) => of(item))));

export const headerOf = ({ columns }: Table): string => csv([columns.map(({ name }) => name)]);

/** A table's file, or its parts if it is too large for one. */
export function tableFiles<Item>(table: Table<Column<Item>>, items: Item[]): Iterable<SiteFile> {
  function* batches(): Generator<string> {
    for (let at = 0; at < items.length; at += ROWS_AT_ONCE) {
      yield lines(table.columns, items.slice(at, at + ROWS_AT_ONCE));
    }
  }
  return inParts(table.file, batches(), { open: headerOf(table) });
}
