import { execFileSync } from 'node:child_process';
import {
  cpSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT, SHIPPED_DATA } from '../../src/editions/built-in.ts';
import { number } from '../../src/figures/words.ts';
import { filesIn } from '../readers/corpus.ts';
import type { Row } from './index.ts';
import { type Timed, timeNode } from './process.ts';

const CENSUS = join(PACKAGE_ROOT, 'bin/census.js');
const ROUNDS = 3;
const PULSES = { days: 365, domains: 1000, changesADay: 5 };
const TRIVIAL_PAGE = `---
export const getStaticPaths = () => Array.from({ length: 10000 }, (_, page) => ({ params: { page: String(page) } }));
---
<!doctype html><title>{Astro.params.page}</title><h1>{Astro.params.page}</h1>`;

const middle = (runs: Timed[]): Timed => runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1]!;
const shown = ({ seconds, megabytes }: Timed): string => `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;
const times = (a: number, b: number): string => `${(a / b).toFixed(2)} of its time`;

function bareAstro(root: string): Timed {
  rmSync(root, { recursive: true, force: true });
  mkdirSync(join(root, 'src/pages'), { recursive: true });
  writeFileSync(join(root, 'src/pages/[page].astro'), TRIVIAL_PAGE);
  writeFileSync(join(root, 'package.json'), '{"type":"module"}');
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(root, 'node_modules'));
  const build = `import { build } from 'astro'; await build({ logLevel: 'error', cacheDir: '.cache', vite: { cacheDir: '.cache' } })`;
  return timeNode(['--input-type=module', '-e', build], root);
}

function build(data: string, out: string, cold = true): Timed {
  if (cold) rmSync(out, { recursive: true, force: true });
  return timeNode([CENSUS, 'build', '--data', data, '--out', out]);
}

/** Imports a ranked panel of real files under reserved names. */
function importPanel(data: string, date: string, files: string[], pulse = false): void {
  const folder = `${data}-files`;
  mkdirSync(folder);
  files.forEach((file, index) => linkSync(file, join(folder, `site-${index}.example.txt`)));
  const list = `${data}-list.csv`;
  writeFileSync(list, files.map((_, index) => `${index + 1},site-${index}.example`).join('\n'));
  timeNode([
    CENSUS,
    'import',
    folder,
    '--data',
    data,
    '--panel',
    'bench',
    '--date',
    date,
    '--list',
    list,
    ...(pulse ? ['--pulse'] : []),
  ]);
  rmSync(folder, { recursive: true });
}

function dailySeries(data: string, out: string, files: string[]): Row {
  const panel = files.slice(0, PULSES.domains);
  for (let day = 0; day <= PULSES.days; day++) {
    for (let change = day * PULSES.changesADay; change < (day + 1) * PULSES.changesADay; change++) {
      panel[(change * 37) % panel.length] = files[PULSES.domains + change]!;
    }
    importPanel(data, new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10), panel, day > 0);
  }
  const run = build(data, out);
  const sizes = readdirSync(out, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? statSync(join(entry.parentPath, entry.name)).size : [],
  );
  const site = `${number(sizes.length)} files, ${(sizes.reduce((a, b) => a + b) / 1e6).toFixed(0)} MB`;
  const work = `census build, ${PULSES.days} pulses of ${number(PULSES.domains)} domains`;
  return { work, ours: `${shown(run)}; a site of ${site}`, peer: '', ratio: '', target: 'under 20,000 files' };
}

export default async function building(): Promise<Row[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'census-bench-'));
  const at = (name: string): string => join(scratch, name);
  try {
    mkdirSync(at('sample'));
    execFileSync('tar', ['-xzf', join(PACKAGE_ROOT, '../shared/samples/robots-10000.tar.gz'), '-C', at('sample')]);
    const files = filesIn(at('sample'));
    importPanel(at('10k'), '2024-05-01', files);
    // The shipped editions with and without the newest news report, and without snapshots, as a fresh clone has them.
    for (const name of ['shipped', 'earlier'])
      cpSync(join(SHIPPED_DATA, 'editions'), at(`${name}/editions`), { recursive: true });
    rmSync(at('earlier/editions/news/2026-06-15'), { recursive: true });

    const rounds = Array.from({ length: ROUNDS }, () => ({
      bare: bareAstro(at('astro')),
      large: build(at('10k'), at('out')),
      cold: build(at('shipped'), at('out')),
      rebuild: (build(at('earlier'), at('out')), build(at('shipped'), at('out'), false)),
    }));
    const median = (name: keyof (typeof rounds)[number]): Timed => middle(rounds.map((round) => round[name]));
    const [bare, large, cold, rebuild] = [median('bare'), median('large'), median('cold'), median('rebuild')];
    importPanel(
      at('100k'),
      '2024-05-01',
      Array.from({ length: 100_000 }, (_, index) => files[index % files.length]!),
    );
    const huge = build(at('100k'), at('out'));
    const peer = `bare Astro, 10,000 trivial pages, ${bare.seconds.toFixed(1)} s`;
    return [
      {
        work: 'census build, 10,000 domains',
        ours: shown(large),
        peer,
        ratio: times(large.seconds, bare.seconds),
        target: '2, under 1 GB',
      },
      {
        work: 'census build, the shipped editions, cold',
        ours: shown(cold),
        peer,
        ratio: times(cold.seconds, bare.seconds),
        target: '2',
      },
      {
        work: 'A rebuild after one new report',
        ours: shown(rebuild),
        peer: 'the cold build',
        ratio: times(rebuild.seconds, cold.seconds),
        target: '0.33',
      },
      {
        work: 'census build, 100,000 domains',
        ours: shown(huge),
        peer: 'itself at 10,000, for each domain',
        ratio: times(huge.seconds / 10, large.seconds),
        target: '1, under 2 GB',
      },
      dailySeries(at('daily'), at('out'), files),
    ];
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
