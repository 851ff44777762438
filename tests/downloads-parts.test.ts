import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { inParts } from '../src/downloads/parts.ts';
import { memberOf, zipFiles } from '../src/downloads/zip.ts';
import { folder } from './support/census.ts';
import { downloadsOf, frictionlessErrors, importFiles } from './support/downloads.ts';

const MIB = 1024 * 1024;

test('a table past 25 MiB comes in parts that lose no row, and its package is valid', async (context) => {
  const long = ['a', 'b', 'c'].map((letter) => letter.repeat(63)).join('.');
  const sites = Array.from({ length: 4000 }, (_, n) => [`s${n}.${long}.example`, 'User-agent: *\nDisallow: /\n']);
  const data = folder();
  await importFiles(data, '2026-01-01', Object.fromEntries(sites));
  const files = downloadsOf(data);
  const parts = Object.keys(files).filter((path) => path.includes('readings'));
  expect(parts).toEqual(['data/demo/2026-01-01/readings-part1.csv', 'data/demo/2026-01-01/readings-part2.csv']);
  expect(files[parts[0]].length).toBeLessThanOrEqual(25 * MIB);
  const [first, second] = parts.map((path) => String(files[path]).trimEnd().split('\n'));
  expect(second[0]).toBe(first[0]);
  expect(new Set([...first, ...second]).size).toBe(1 + 4000 * 29);
  const { resources } = JSON.parse(files['data/demo/2026-01-01/datapackage.json']);
  expect(resources.filter(({ schema }) => schema).map(({ name }) => name)).toEqual([
    'crawlers',
    'domains',
    'readings-part1',
    'readings-part2',
  ]);
  expect(frictionlessErrors(join(folder(files), 'data/demo/2026-01-01'), context)).toEqual([]);
});

test('each part of a JSON array is JSON, and is measured in bytes', () => {
  const item = JSON.stringify('é'.repeat(5 * MIB));
  const parts = [...inParts('a.json', [item, item, item], { open: '[', between: ',', close: ']' })];
  expect(parts.map(({ path, content }) => [path, JSON.parse(content).length])).toEqual([
    ['a-part1.json', 2],
    ['a-part2.json', 1],
  ]);
});

test('a ZIP past 25 MiB becomes several that unpack into one folder', () => {
  const content = randomBytes(13 * MIB);
  const big = memberOf({ path: 'one', content });
  const zips = [...zipFiles({ name: 'set', updated: '2026-01-01' }, [big, { ...big, path: 'two' }])];
  expect(zips.map(({ path, content }) => [path, Object.keys(unzipSync(content))])).toEqual([
    ['set-part1.zip', ['set/one']],
    ['set-part2.zip', ['set/two']],
  ]);
  expect(content.equals(unzipSync(zips[1].content)['set/two'])).toBe(true);
});
