import type { Figure } from '../figures/figure.ts';
import type { Canvas } from './canvas.ts';
import { type KeyItem, keysOf } from './keys.ts';
import { COLOURS } from './palette.ts';

/** Where a chart goes. A drawing function gives the `y` below what it drew. */
export interface Frame {
  x: number;
  y: number;
  width: number;
}

/** Nothing is smaller than this, so that an image can be read on a phone. */
export const SMALL = { size: 18, colour: COLOURS.muted };
export const SWATCH = 15;

export async function drawLegend(canvas: Canvas, items: KeyItem[], { x, y, width }: Frame): Promise<number> {
  const style = { size: SMALL.size };
  let left = x;
  for (const { label, mark, tone = 'ink' } of items) {
    const wide = SWATCH + 6 + (await canvas.measure(label, style));
    if (left > x && left + wide > x + width) [left, y] = [x, y + 25];
    canvas.box(left, y + 1.5, SWATCH, SWATCH, mark, tone);
    await canvas.text(label, left + SWATCH + 6, y, style);
    left += wide + 18;
  }
  return y + 25;
}

export async function drawKeys(canvas: Canvas, figure: Figure, frame: Frame): Promise<number> {
  let { y } = frame;
  for (const items of keysOf(figure, figure.rows)) y = await drawLegend(canvas, items, { ...frame, y });
  return y > frame.y ? y + 12 : y;
}
