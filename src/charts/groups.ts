import { type Figure, type FigureRow, grouped } from '../figures/figure.ts';

/** A chart's rows under their headings. */
export const chartGroups = ({ groupByNote }: Figure, rows: readonly FigureRow[]): [string, FigureRow[]][] =>
  grouped(groupByNote ? rows.map(({ note = '', ...row }) => ({ ...row, group: note.replace(/^of/, 'Of') })) : rows);
