import { scaleLinear } from 'd3-scale';
import { cellOf, type Figure, type FigureRow, type Mark, type Series } from '../figures/figure.ts';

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

export function axisOf(figure: Figure, rows: readonly FigureRow[], tickCount = 4): Axis {
  const reach = (row: FigureRow): number =>
    (figure.kind === 'dots' ? cellOf(row, 0)?.interval?.[1] : undefined) ?? segmentsOf(figure, row).at(-1)?.to ?? 0;
  const most = Math.min(
    1,
    rows.reduce((high, row) => Math.max(high, reach(row)), 0.01),
  );
  const scale = scaleLinear([0, most], [0, 1]).nice(tickCount);
  const ticks = scale
    .ticks(tickCount)
    .map((share) => ({ at: scale(share), label: `${Number((share * 100).toFixed(2))}%` }));
  return { at: scale, ticks };
}
