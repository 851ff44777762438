import type { Purpose } from '../readings/crawler.ts';
import { wilson } from '../stats/interval.ts';

export interface Share {
  count: number;
  /** The base. Never 0 in a figure: an empty base is "not measured". */
  of: number;
}

/** A purpose's colour, `ink` for what spans purposes, or `control`'s grey for what is only there to compare with. */
export type Tone = Purpose | 'ink';

/** Solid is blocked, hatched is blocked with exceptions, outlined is partly blocked. `none` is in the table only. */
export type Mark = 'solid' | 'hatched' | 'outlined' | 'pale' | 'none';

export interface Series {
  /** Its column in the CSV. */
  key: string;
  label: string;
  mark: Mark;
}

export interface FigureRow {
  /** In a `lines` figure, the date. */
  label: string;
  note?: string;
  /** Rows with one group stand together under it. In a `lines` figure, it names the line. */
  group?: string;
  tone: Tone;
  /** Overrides the first series' mark. */
  mark?: Mark;
  /** A path on the site that the label links to. */
  path?: string;
  of: number;
  /** One for each series that applies to the row, from the first. */
  counts: number[];
  /** Another study's share, where it published no count. `of` is 0 if it gave no base either. */
  published?: number;
}

/** One series' value in one row. */
export interface Cell {
  count: number | null;
  share: number;
  /** 95% Wilson interval. */
  interval: [number, number] | null;
}

export function cellOf(row: FigureRow, series: number): Cell | undefined {
  const count = row.counts[series];
  if (count !== undefined) return { count, share: count / row.of, interval: wilson(count, row.of) };
  return series === 0 && row.published !== undefined
    ? { count: null, share: row.published, interval: null }
    : undefined;
}

/** A number that a figure's words use and its rows do not hold. */
export type Fact = { label: string } & (Share | { value: number; unit: string; interval?: [number, number] });

/** A figure's rows on one base. */
export interface View {
  /** What the shares are of, such as "802 sites read". */
  base: string;
  rows: FigureRow[];
  /** Words to set beside a group's name. */
  groupNotes?: Record<string, string>;
}

/** One finding as data. Its sentence, chart, table, image, alt text and CSV all come from this. */
export interface Figure extends View {
  /** Its anchor and file name. */
  id: string;
  /** The finding. */
  heading: string;
  /** What the chart shows. */
  title: string;
  /** Quotable alone: it has the count, the base and the date. */
  sentence: string;
  /** How it was counted, a paragraph each. */
  counted: string[];
  /** `bars` stacks the series; `dots` plots the first with its interval; `units` draws a square for each domain. */
  kind: 'bars' | 'dots' | 'lines' | 'units';
  /** The heading of the table's first column, and of its groups. */
  labels: [row: string, group?: string];
  series: Series[];
  /** Set when rows are coloured by purpose and no label names it. */
  colourKey?: boolean;
  /** Rows that are in the table and the downloads, but not in the chart. */
  undrawn?: FigureRow[];
  /** Other bases that a reader can switch to. */
  views?: View[];
  /** Further findings, a paragraph each, shown under the chart. */
  notes?: string[];
  facts?: Fact[];
}

/** The one series of a plain bar chart. */
export const SITES: Series[] = [{ key: 'sites', label: 'Sites', mark: 'solid' }];

/** `mostly` is shown wherever `blocked` is. */
export const BLOCKED_SERIES: Series[] = [
  { key: 'blocked_by_name', label: 'Blocked', mark: 'solid' },
  { key: 'mostly_by_name', label: 'Blocked with exceptions', mark: 'hatched' },
];

export const tableRows = (figure: Figure): FigureRow[] => [...figure.rows, ...(figure.undrawn ?? [])];

/** The rows under their groups, in order. */
export const grouped = (rows: readonly FigureRow[]): [string, FigureRow[]][] => [
  ...Map.groupBy(rows, (row) => row.group ?? ''),
];

/** What the line under a chart says of its base. */
export const baseLine = ({ base, kind }: Pick<Figure, 'base' | 'kind'>): string =>
  `Base: ${base}.${kind === 'dots' ? ' Lines are 95% intervals.' : ''}`;
