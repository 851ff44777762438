import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect } from 'vitest';
import { downloadFiles } from '../../src/downloads/index.ts';
import { loadCensus } from '../../src/figures/load.ts';
import { census, folder } from './census.ts';

export async function run(...args) {
  const { code, stderr } = await census(args);
  expect({ code, stderr }).toMatchObject({ code: 0 });
}

/** Imports robots.txt files, by domain and in rank order, into the panel `demo`. A null one was not saved. */
export function importFiles(data, date, files, ...options) {
  const saved = Object.entries(files).flatMap(([domain, text]) => (text === null ? [] : [[`${domain}.txt`, text]]));
  const ranks = Object.keys(files).map((domain, index) => `${index + 1},${domain}\n`);
  const list = join(folder({ 'list.csv': ranks.join('') }), 'list.csv');
  const place = ['--panel', 'demo', '--date', date, '--data', data];
  return run('import', folder(Object.fromEntries(saved)), '--list', list, ...place, ...options);
}

export const load = (data, url = 'https://census.example/sub/') => loadCensus(data, { url, fallbackUrl: url });

/** The bytes of every download of a data folder, by path. */
export const downloadsOf = (data, url) =>
  Object.fromEntries([...downloadFiles(load(data, url))].map(({ path, content }) => [path, Buffer.from(content)]));

export const rowsOf = (bytes) => parse(bytes, { columns: true, bom: true });

/** The errors that `frictionless validate` finds in a folder's data package. Skips the test if it is not installed. */
export function frictionlessErrors(dir, { skip }) {
  const { error, stdout } = spawnSync('frictionless', ['validate', '--json', 'datapackage.json'], { cwd: dir });
  if (error?.code === 'ENOENT') skip('frictionless is not on PATH');
  const { errors, tasks } = JSON.parse(stdout);
  return [...errors, ...tasks.flatMap((task) => task.errors)].map(({ type }) => type);
}
