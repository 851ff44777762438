import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | boolean | null | undefined;

/** Rows as CSV. A flag is 0 or 1, and text that a spreadsheet would run as a formula gets an apostrophe in front. */
export const csv = (rows: Cell[][]): string =>
  stringify(rows, { escape_formulas: true, cast: { boolean: (flag) => (flag ? '1' : '0') } });

export const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
