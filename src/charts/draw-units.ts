import type { Figure } from '../figures/figure.ts';
import type { Canvas } from './canvas.ts';
import { drawLegend, type Frame, SMALL, SWATCH } from './draw-legend.ts';
import { COLOURS } from './palette.ts';
import { unitsOf } from './unit-geometry.ts';

const INDENT = 9;
const SPACE = 5;

/** A `units` figure. Each base is a bracket that takes in the blocks above it. */
export async function drawUnits(canvas: Canvas, figure: Figure, frame: Frame): Promise<number> {
  const { blocks, width, key } = unitsOf(figure);
  const inner = frame.width - blocks.length * INDENT;
  const zoom = inner / width;
  const { x } = frame;
  let { y } = frame;
  for (const [index, block] of blocks.entries()) {
    if (block.rows.length > 0) {
      const items = block.rows.map(({ row, label }) => ({ label, mark: row.mark ?? 'solid', tone: row.tone }));
      y = await drawLegend(canvas, items, { x, y, width: inner });
      const paths = block.rows.map(
        ({ row, path }) => `<path d="${path}" ${canvas.paint(row.mark ?? 'solid', row.tone)}/>`,
      );
      canvas.add(
        `<g transform="translate(${x - zoom} ${y})scale(${zoom})" stroke-width="${1.2 / zoom}">${paths.join('')}</g>`,
      );
      y += block.height * zoom + 6;
    }
    const edge = x + inner + (index + 1) * INDENT;
    const { base, solid } = block;
    const style = { size: SMALL.size, align: 'right' } as const;
    let right = edge - 10;
    right -= (await canvas.text(solid ? `of ${base}` : base, right, y, style)) + SPACE;
    if (solid) {
      right -= (await canvas.text(solid.share, right, y, { ...style, face: 'bold' })) + SPACE;
      right -= (await canvas.text(`${solid.count} is`, right, y, style)) + 6;
      canvas.box(right - SWATCH, y + 1.5, SWATCH, SWATCH, 'solid', 'ink');
    }
    y += 25;
    canvas.add(`<path d="M${edge} ${frame.y}V${y}H${x}" fill="none" stroke="${COLOURS.edge}"/>`);
    y += 12;
  }
  return canvas.paragraph(key, x, y, frame.width, SMALL);
}
