import { type Census, LICENCE } from '../figures/census.ts';
import { cellOf, type Figure, type FigureRow, tableRows } from '../figures/figure.ts';
import type { SiteFile } from '../figures/paths.ts';
import type { Exhibit } from '../figures/report.ts';
import { plainCitation } from './citation.ts';
import { type Cell, csv, json } from './csv.ts';
import { datasetOf } from './dataset.ts';
import { figureData, percentage } from './figure-data.ts';

type Column = [name: string, value: (row: FigureRow) => Cell];

function numberColumns({ series }: Figure): Column[] {
  const shown = (proportion?: number): Cell => (proportion === undefined ? null : percentage(proportion));
  return [
    ['base', (row) => row.of || null],
    ...series.flatMap(({ key }, index): Column[] => [
      [key, (row) => cellOf(row, index)?.count],
      [`${key}_percent`, (row) => shown(cellOf(row, index)?.share)],
      [`${key}_low`, (row) => shown(cellOf(row, index)?.interval?.[0])],
      [`${key}_high`, (row) => shown(cellOf(row, index)?.interval?.[1])],
    ]),
  ];
}

function figureCsv(figure: Figure): string {
  const rows = tableRows(figure);
  const numbers = numberColumns(figure);
  const nameOf = (label: string): string => {
    const name = label.toLowerCase().replace(/[^a-z\d]+/g, '_');
    return numbers.some(([taken]) => taken === name) ? `${name}_label` : name;
  };
  const columns: Column[] = [[nameOf(figure.labels[0]), (row) => row.label]];
  if (rows.some((row) => row.group)) columns.push([nameOf(figure.labels[1] ?? 'Group'), (row) => row.group]);
  if (rows.some((row) => row.note)) columns.push(['note', (row) => row.note]);
  columns.push(...numbers);
  const text = csv([columns.map(([name]) => name), ...rows.map((row) => columns.map(([, value]) => value(row)))]);
  // Excel takes a file with no byte order mark for a legacy encoding, which matters only beyond ASCII.
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}

/** A figure's table as CSV and all of it as JSON, in `folder`. A copy under `latest` still cites its own edition. */
export function figureFiles(census: Census, { figure, edition, page }: Exhibit, folder: string): SiteFile[] {
  const { panel, date, revision } = edition;
  const whole = {
    panel,
    date,
    revision,
    supersededBy: datasetOf(census, edition).successor?.url,
    url: `${census.url}${page}#${figure.id}`,
    licence: LICENCE,
    citation: plainCitation(census, edition),
    ...figureData(figure),
  };
  return [
    { path: `${folder}${figure.id}.csv`, content: figureCsv(figure) },
    { path: `${folder}${figure.id}.json`, content: json(whole) },
  ];
}
