import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/editions/built-in.ts';
import { ORDINARY_PAGES } from '../../src/readings/reading.ts';
import { count } from '../../src/snapshots/text.ts';
import { median } from '../../src/stats/median.ts';
import { filesIn, TOKENS } from '../readers/corpus.ts';

const ROUNDS = 5;
/** Loaded into a timed process, to print its peak memory in kilobytes as its last line. */
const REPORT_MEMORY = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

function run(args: string[]): { seconds: number; megabytes: number; output: string } {
  const start = performance.now();
  const output = execFileSync(process.execPath, ['--import', REPORT_MEMORY, ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(output.trim().split('\n').at(-1)) / 1024,
    output,
  };
}

function runImport(scratch: string, args: string[]): ReturnType<typeof run> {
  const data = join(scratch, 'data');
  const options = ['--panel', 'bench', '--date', '2024-05-01', '--data', data];
  const result = run([join(PACKAGE_ROOT, 'bin/census.js'), 'import', ...args, ...options]);
  rmSync(data, { recursive: true });
  return result;
}

/** Imports a ranked panel that repeats the real files under new names. */
function runScaled(scratch: string, files: string[], size: number): ReturnType<typeof run> {
  const folder = join(scratch, 'scaled');
  mkdirSync(folder);
  const rows = Array.from({ length: size }, (_, index) => {
    linkSync(files[index % files.length]!, join(folder, `site-${index}.example.txt`));
    return `${index + 1},site-${index}.example`;
  });
  writeFileSync(join(scratch, 'list.csv'), rows.join('\n'));
  const result = runImport(scratch, [folder, '--list', join(scratch, 'list.csv')]);
  rmSync(folder, { recursive: true });
  if (!result.output.includes(`of ${count(size)} domains`))
    throw new Error(`The import lost domains: ${result.output}`);
  return result;
}

/** Whole processes, from start to exit, on the compiled command. */
export default async function importing(
  sizes = [100_000, 1_000_000],
): Promise<Record<'work' | 'ours' | 'peer' | 'ratio' | 'target', string>[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'census-bench-'));
  try {
    execFileSync('tar', ['-xzf', join(PACKAGE_ROOT, '../shared/samples/robots-10000.tar.gz'), '-C', scratch]);
    const files = filesIn(scratch);
    const folder = dirname(files[0]!);
    const peerScript = [join(import.meta.dirname, 'import-peer.js'), folder, TOKENS.join(), ORDINARY_PAGES.join()];
    const rounds = Array.from({ length: ROUNDS }, () => ({
      ours: runImport(scratch, [folder]),
      peer: run(peerScript),
    }));
    const ours = median(rounds.map((round) => round.ours.seconds));
    const peer = median(rounds.map((round) => round.peer.seconds));
    const microseconds = (seconds: number, size: number): string =>
      `${((seconds / size) * 1e6).toFixed(0)} µs a domain`;
    return [
      {
        work: `census import, ${count(files.length, 'file')}`,
        ours: `${ours.toFixed(2)} s`,
        peer: `robots-parser’s ${TOKENS.length * ORDINARY_PAGES.length} questions a file, ${peer.toFixed(2)} s`,
        ratio: `${(peer / ours).toFixed(1)}×`,
        target: '2×',
      },
      ...sizes.map((size) => {
        const { seconds, megabytes } = runScaled(scratch, files, size);
        return {
          work: `census import, ${count(size, 'domain')}`,
          ours: `${seconds.toFixed(1)} s, ${microseconds(seconds, size)}, ${megabytes.toFixed(0)} MB`,
          peer: `itself at ${count(files.length)}, ${microseconds(ours, files.length)}`,
          ratio: `${(ours / files.length / (seconds / size)).toFixed(1)}×`,
          target: '1×, under 2 GB',
        };
      }),
    ];
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
