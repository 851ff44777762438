import type { Figure } from '../figures/figure.ts';
import type { Canvas } from './canvas.ts';
import { drawLegend, type Frame, SMALL } from './draw-legend.ts';
import { COLOURS } from './palette.ts';
import { unitsOf } from './unit-geometry.ts';

const INDENT = 9;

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
    const base = await canvas.text(block.share ? `of ${block.base}` : block.base, edge - 10, y, {
      size: SMALL.size,
      align: 'right',
    });
    await canvas.text(block.share, edge - 15 - base, y, { size: SMALL.size, face: 'bold', align: 'right' });
    y += 25;
    canvas.add(`<path d="M${edge} ${frame.y}V${y}H${x}" fill="none" stroke="${COLOURS.edge}"/>`);
    y += 12;
  }
  return canvas.paragraph(key, x, y, frame.width, SMALL);
}
