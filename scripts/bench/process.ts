import { execFileSync } from 'node:child_process';

/** Loaded into a timed process, to print its peak memory in kilobytes as its last line. */
const REPORT_MEMORY = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

export interface Timed {
  seconds: number;
  megabytes: number;
  output: string;
}

/** Times a whole Node process, from start to exit. */
export function timeNode(args: string[], cwd?: string): Timed {
  const start = performance.now();
  const env = { ...process.env, ASTRO_TELEMETRY_DISABLED: '1' };
  const output = execFileSync(process.execPath, ['--import', REPORT_MEMORY, ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
    cwd,
    env,
  });
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(output.trim().split('\n').at(-1)) / 1024,
    output,
  };
}
