import { scaleLinear } from 'd3-scale';
import { cellOf, type Figure, type FigureRow, type Mark, type Series } from '../figures/figure.ts';

/** The steps between ticks, in percentage points. */
const STEPS = [0.5, 1, 2, 5, 10, 20, 25, 50];

/** A share axis from zero. */
export interface Axis {
  /** A share's place along it, from 0 to 1. */
  at: (share: number) => number;
  ticks: { at: number; label: string }[];
}

/** The series that a chart draws, each with its index. One that is zero in every row is left to the table. */
export function drawnSeries({ series }: Figure, rows: readonly FigureRow[]): (Series & { index: number })[] {
  return series
    .map((each, index) => ({ ...each, index }))
    .filter(({ mark, index }) => index === 0 || (mark !== 'none' && rows.some(({ counts }) => counts[index])));
}

/** A row's marks, end to end, as shares. */
export function segmentsOf({ series }: Figure, row: FigureRow): { mark: Mark; from: number; to: number }[] {
  let end = 0;
  return series.flatMap(({ mark }, index) => {
    const share = cellOf(row, index)?.share;
    if (!share || mark === 'none') return [];
    return { mark: (index === 0 && row.mark) || mark, from: end, to: (end += share) };
  });
}

/** The axis for some rows, with at most `mostSteps` steps between ticks. */
export function axisOf(figure: Figure, rows: readonly FigureRow[], mostSteps = 5): Axis {
  const reach = (row: FigureRow): number =>
    (figure.kind === 'dots' ? cellOf(row, 0)?.interval?.[1] : undefined) ?? segmentsOf(figure, row).at(-1)?.to ?? 0;
  const most = Math.min(
    1,
    rows.reduce((high, row) => Math.max(high, reach(row)), 0.01),
  );
  // Every step here divides 100%, so no axis runs past it.
  const step = STEPS.find((each) => most <= (each / 100) * mostSteps) ?? 100;
  const covering = Math.ceil((most * 100) / step - 1e-9) * step;
  // Bars have their numbers beside them, so the longest may fill the width.
  const end = figure.kind === 'bars' ? Math.max(most * 100, step) : covering;
  const ticks = Array.from({ length: Math.floor(end / step + 1e-9) + 1 }, (_, index) => ({
    at: (index * step) / end,
    label: `${index * step}%`,
  }));
  return { at: scaleLinear([0, end / 100], [0, 1]), ticks };
}
