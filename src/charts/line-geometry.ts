import { scaleUtc } from 'd3-scale';
import { area, line } from 'd3-shape';
import { type Figure, type FigureRow, grouped } from '../figures/figure.ts';
import { median } from '../stats/median.ts';
import { dateTicks } from './date-axis.ts';
import { type Axis, axisOf } from './scale.ts';

const MOST_DOTS = 40;
/** The narrowest break in a line that has room for a label, as a share of the width. */
const LABELLED_GAP = 0.25;

/** One small chart. Paths and dots are in a box of the given size. */
export interface Plot {
  name: string;
  last: FigureRow;
  /** Blocked by name. */
  line: string;
  /** From that line up to the share with exceptions added. */
  band: string;
  /** `top` is where the band ends. */
  dots: { x: number; y: number; top: number }[];
  /** The middle of each wide break in the line, from 0 to 1. */
  gaps: number[];
}

/** A place on the time axis, from 0 to 1. A label at either end is set inwards. */
interface DateTick {
  at: number;
  label: string;
  align: 'left' | 'centre' | 'right';
}

/** Whether readings are missing before each time: its step is about twice the usual one and those beside it, or more. */
export function gapsBefore(times: readonly number[]): boolean[] {
  const steps = times.slice(1).map((time, index) => time - times[index]!);
  const usual = steps.length > 0 ? median(steps) : 0;
  const isGap = (step: number, index: number): boolean =>
    step > 4 * usual || step >= 1.9 * Math.max(usual, steps[index - 1] ?? 0, steps[index + 1] ?? 0);
  return [false, ...steps.map(isGap)];
}

/** A `lines` figure as small charts that share both axes. The time axis is true to scale. */
export function plotsOf(
  figure: Figure,
  width: number,
  height: number,
  mostDates: number,
): { plots: Plot[]; shares: Axis; dates: DateTick[] } {
  const days = [...new Set(figure.rows.map(({ label }) => label))].sort();
  const [first, last] = [Date.parse(days[0]!), Date.parse(days.at(-1)!)];
  const time = scaleUtc([first, last], [0, 1]);
  const shares = axisOf(figure, figure.rows, 4);
  const round = (value: number): number => Math.round(value * 10) / 10;
  const y = (count: number, of: number): number => round(height * (1 - shares.at(count / of)));

  const plots = grouped(figure.rows).map(([name, rows]): Plot => {
    const gaps = gapsBefore(rows.map(({ label }) => Date.parse(label)));
    const points = rows.map(({ label, counts: [blocked = 0, mostly = 0], of }) => ({
      x: round(width * time(Date.parse(label))),
      y: y(blocked, of),
      top: y(blocked + mostly, of),
    }));
    type Point = (typeof points)[number] | null;
    const broken = points.flatMap((point, index): Point[] => (gaps[index] ? [null, point] : [point]));
    const alone = (index: number): boolean => (index === 0 || gaps[index]!) && (gaps[index + 1] ?? true);
    return {
      name,
      last: rows.at(-1)!,
      line: line<Point>(
        (point) => point!.x,
        (point) => point!.y,
      ).defined(Boolean)(broken)!,
      band: area<Point>(
        (point) => point!.x,
        (point) => point!.y,
        (point) => point!.top,
      ).defined(Boolean)(broken)!,
      dots: points.filter((_, index) => points.length <= MOST_DOTS || index === points.length - 1 || alone(index)),
      gaps: points.flatMap(({ x }, index) => {
        const from = gaps[index] ? points[index - 1]!.x : x;
        return x - from >= LABELLED_GAP * width ? (from + x) / 2 / width : [];
      }),
    };
  });
  const dates = dateTicks(days[0]!, days.at(-1)!, mostDates).map(({ date, label }): DateTick => {
    const at = time(Date.parse(date));
    return { at, label, align: at < 0.02 ? 'left' : at > 0.98 ? 'right' : 'centre' };
  });
  return { plots, shares, dates };
}
