import { LICENCE, SITE_NAME } from '../figures/census.ts';
import { Canvas } from './canvas.ts';
import { drawUnits } from './draw-units.ts';
import type { Drawing, Picture } from './image.ts';
import { COLOURS, TONES } from './palette.ts';

const [WIDTH, HEIGHT] = [1200, 630];
const MARGIN = 56;
const COLUMN = 476;

/** A report's social card, from its headline figure. */
export async function drawCard({ figure, dateline }: Picture): Promise<Drawing> {
  const canvas = new Canvas(WIDTH);
  canvas.add(`<path d="M${MARGIN} 0h96v10h-96z" fill="${TONES.training}"/>`);
  await canvas.text(SITE_NAME, MARGIN, 52, { size: 30, face: 'serif' });
  const y = await canvas.paragraph(figure.heading, MARGIN, 132, COLUMN, { size: 48, face: 'serif' });
  const small = { size: 26, colour: COLOURS.muted };
  // A title too long for three lines is cut before the date, which must stay.
  const lines = await canvas.wrap(dateline, COLUMN, small);
  const shown = lines.length > 3 ? [`${lines[0]}…`, ...lines.slice(-2)] : lines;
  for (const [index, line] of shown.entries()) await canvas.text(line, MARGIN, y + 22 + index * 34, small);
  await canvas.text(`From robots.txt files. ${LICENCE.name}`, MARGIN, HEIGHT - 62, { ...small, size: 21 });

  // Drawn once to learn its height, so that it can be centred and fitted.
  const frame = { x: 0, y: 0, width: 560 };
  const tall = await drawUnits(new Canvas(WIDTH), figure, frame);
  const zoom = Math.min(1, (HEIGHT - 72) / tall);
  canvas.add(
    `<g transform="translate(${WIDTH - MARGIN - frame.width * zoom} ${(HEIGHT - tall * zoom) / 2})scale(${zoom})">`,
  );
  await drawUnits(canvas, figure, frame);
  canvas.add('</g>');
  return { svg: canvas.svg(HEIGHT, figure.heading, figure.sentence), height: HEIGHT };
}
