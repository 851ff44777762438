import { Resvg } from '@resvg/resvg-js';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Canvas } from '../src/charts/canvas.ts';
import { drawFigure } from '../src/charts/image.ts';
import { COLOURS, TONES } from '../src/charts/palette.ts';

const figure = (label) => ({
  id: 'test',
  heading: label,
  title: 'A title',
  sentence: 'A sentence.',
  base: '10 sites',
  counted: [],
  kind: 'bars',
  labels: ['Row'],
  series: [{ key: 'sites', label: 'Sites', mark: 'solid' }],
  rows: [{ label, note: label, group: label, tone: 'training', of: 10, counts: [10] }],
});
const draw = (label) => drawFigure({ figure: figure(label), dateline: label, credits: [label] });

test('a missing glyph is an error, and letters beyond Latin-1 are drawn', async () => {
  await expect(draw('A → B')).rejects.toThrow(/cannot draw "→"/);
  await expect(draw('Łódź Київ Αθήνα')).resolves.toHaveProperty('svg');
});

test('a label that would be clipped is an error', async () => {
  await expect(new Canvas(100).text('Far too long for this', 0, 0, { size: 18 })).rejects.toThrow(/clip/);
});

test('long and hostile labels stay text, inside the margins', async () => {
  const { svg } = await draw(`</title><script>alert(1)</script> ${'W'.repeat(90)}`);
  expect(svg).not.toContain('<script');
  const { pixels, width, height } = new Resvg(svg, { font: { loadSystemFonts: false } }).render();
  const inked = (x) => Array.from({ length: height }, (_, y) => pixels[(y * width + x) * 4]).some((red) => red < 200);
  expect([inked(10), inked(40), inked(width - 8)]).toEqual([false, true, false]);
});

test('images use the pages’ colours', () => {
  const light = readFileSync('src/styles/theme.css', 'utf8').split('@media')[0];
  expect([...Object.values(COLOURS), ...Object.values(TONES)].filter((colour) => !light.includes(colour))).toEqual([]);
});
