import { cellOf, type Figure, type FigureRow, grouped } from '../figures/figure.ts';
import { percentOf } from '../figures/words.ts';
import type { Canvas } from './canvas.ts';
import { drawLegend, type Frame, SMALL, SWATCH } from './draw-legend.ts';
import { COLOURS, TONES } from './palette.ts';
import { type Axis, axisOf, drawnSeries, segmentsOf } from './scale.ts';

const LABEL = { size: 18 };
const COLUMN = 66;
const NARROWEST_TRACK = 180;

/** A crawler's operator is left to the page, where there is room for it. */
const noteOf = ({ path, note = '', tone }: FigureRow): string => (path && note !== tone ? '' : note);

function drawMarks(canvas: Canvas, figure: Figure, row: FigureRow, axis: Axis, track: Frame, height: number): void {
  const at = (share: number): number => track.x + axis.at(share) * track.width;
  const middle = track.y + height / 2;
  if (figure.kind === 'bars') {
    for (const { mark, from, to } of segmentsOf(figure, row)) {
      canvas.box(at(from), track.y, Math.max(1, at(to) - at(from)), height, mark, row.tone);
    }
    return;
  }
  const { share, interval } = cellOf(row, 0)!;
  if (interval) canvas.rule(at(interval[0]), middle, at(interval[1]), middle, TONES[row.tone], 2);
  canvas.add(
    `<circle cx="${at(share).toFixed(1)}" cy="${middle.toFixed(1)}" r="5.5" ${canvas.paint('solid', row.tone)}/>`,
  );
}

/** A `bars` or `dots` figure. Labels stand beside the marks when they leave room, and above them when they do not. */
export async function drawBars(canvas: Canvas, figure: Figure, frame: Frame): Promise<number> {
  const { x, width } = frame;
  const series = drawnSeries(figure, figure.rows);
  const numbers = series.length * COLUMN;
  const widths = new Map<FigureRow, number>();
  for (const row of figure.rows) {
    const note = noteOf(row) ? 8 + (await canvas.measure(noteOf(row), SMALL)) : 0;
    widths.set(row, (await canvas.measure(row.label, LABEL)) + note);
  }
  const labels = Math.max(...widths.values()) + 4;
  const beside = labels + numbers + 12 + NARROWEST_TRACK <= width;
  const numbersEnd = beside ? x + labels + numbers : x + width;
  const track = beside ? { x: numbersEnd + 12, width: width - labels - numbers - 12 } : { x, width };
  const axis = axisOf(figure, figure.rows, track.width < 300 ? 2 : 4);
  const columnEnd = (column: number): number => numbersEnd - (series.length - 1 - column) * COLUMN;

  let y = series.length > 1 ? (await drawLegend(canvas, series, frame)) + 8 : frame.y;
  if (beside || figure.kind === 'dots') {
    for (const { at, label } of axis.ticks) {
      const align = at === 0 ? undefined : at > 0.93 ? 'right' : 'centre';
      await canvas.text(label, track.x + at * track.width, y, { ...SMALL, align });
    }
  }
  if (series.length > 1) {
    series.forEach(({ mark }, column) => canvas.box(columnEnd(column) - SWATCH, y + 2, SWATCH, SWATCH, mark, 'ink'));
  }
  if (beside || figure.kind === 'dots' || series.length > 1) y += 24;

  for (const [group, rows] of grouped(figure.rows)) {
    if (group) {
      canvas.rule(x, y + 2, x + width, y + 2);
      const heading = { ...LABEL, face: 'bold' } as const;
      const [note = '', used] = [figure.groupNotes?.[group], (await canvas.measure(group, heading)) + 10];
      const fits = used + (await canvas.measure(note, SMALL)) <= width;
      if (fits) await canvas.text(note, x + used, y + 11, SMALL);
      y = await canvas.paragraph(group, x, y + 10, width, heading);
      y = (fits ? y : await canvas.paragraph(note, x, y, width, SMALL)) + 3;
    }
    for (const row of rows) {
      for (const [column, { index }] of series.entries()) {
        const cell = cellOf(row, index);
        const style = column === 0 ? ({ size: SMALL.size, face: 'bold' } as const) : SMALL;
        if (cell) await canvas.text(percentOf(cell.share), columnEnd(column), y + 1, { ...style, align: 'right' });
      }
      let below = y + 23;
      if (beside || widths.get(row)! <= width - numbers) {
        await canvas.text(noteOf(row), x + (await canvas.text(row.label, x, y, LABEL)) + 8, y + 1, SMALL);
      } else {
        below = await canvas.paragraph(row.label, x, y, width - numbers, LABEL);
        below = await canvas.paragraph(noteOf(row), x, below, width - numbers, SMALL);
      }
      const [top, height] = beside ? [y + 1, 17] : [below, 11];
      if (beside || figure.kind === 'dots') {
        for (const { at } of axis.ticks) {
          const left = track.x + at * track.width;
          canvas.rule(
            left,
            top - (beside ? 4 : 0),
            left,
            top + height + (beside ? 5 : 0),
            at === 0 ? COLOURS.edge : COLOURS.rule,
          );
        }
      }
      if (!beside && figure.kind === 'dots') canvas.rule(x, top + height / 2, x + width, top + height / 2);
      drawMarks(canvas, figure, row, axis, { ...track, y: top }, height);
      y = top + height + (beside ? 8 : 9);
    }
    y += 4;
  }
  return y;
}
