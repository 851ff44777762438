import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { dateToCrawl } from '../src/crawl/files.ts';
import { shortfall } from '../src/crawl/gate.ts';
import { listEditions, loadEdition } from '../src/editions/store.ts';
import { census, folder, root } from './support/census.ts';
import { startWeb } from './support/web/index.ts';
import { hang } from './support/web/routes.ts';

const DOMAINS = Array.from({ length: 12 }, (_, at) => `s${at}.test`);
const web = await startWeb(Object.fromEntries(DOMAINS.map((domain) => [domain, {}])));
afterAll(web.close);

/** Sets what the domains from `first` on serve, and has the others work. */
function serve(first = Infinity, site = undefined) {
  DOMAINS.forEach((domain, at) => (web.sites[domain] = at < first ? { '/robots.txt': '# rules' } : site));
  web.clear();
}
beforeEach(() => serve());

const argsFor = (date) => ['crawl', 'list.txt', '--panel', 'p', '--date', date, ...web.args];
const crawl = (cwd, date = '2026-01-01', ...more) => census([...argsFor(date), ...more], { cwd, env: web.env });
const fresh = () => folder({ 'list.txt': DOMAINS.join('\n'), 'other.txt': 's1.test' });
const asked = () => DOMAINS.filter((domain) => web.paths(domain).length > 0);
const dates = (cwd) => listEditions(join(cwd, 'data')).map(({ date }) => date);
const outcomes = (cwd, date = '2026-01-01') => loadEdition(join(cwd, 'data'), 'p', date).rows.map((row) => row.outcome);
const journal = (cwd) => join(cwd, 'data/snapshots/p/2026-01-01/snapshot.warc.gz.part');

/** Starts a crawl, and waits until it has stored eight domains and is stuck on the other four. */
async function stuck(cwd) {
  serve(8, { '*': hang });
  const run = crawl(cwd, '2026-01-01', '--timeout', '100');
  const stored = () =>
    gunzipSync(readFileSync(journal(cwd)))
      .toString()
      .split('Census-Part: 4/4').length - 1;
  await vi.waitFor(() => expect(stored()).toBe(8), { timeout: 60_000 });
  return { run };
}

describe('an interrupted crawl makes no edition, and resumes', () => {
  test.each(['SIGINT', 'SIGKILL'])('after %s and half a write', async (signal) => {
    const cwd = fresh();
    const { run } = await stuck(cwd);
    run.child.kill(signal);
    expect((await run).stderr.includes('same command to resume')).toBe(signal === 'SIGINT');
    expect(dates(cwd)).toEqual([]);
    appendFileSync(journal(cwd), readFileSync(journal(cwd)).subarray(0, 60));

    serve();
    expect((await crawl(cwd)).code).toBe(0);
    expect(asked()).toEqual(DOMAINS.slice(8));
    expect(outcomes(cwd)).toEqual(Array(12).fill('file'));
    expect((await crawl(cwd)).stderr).toContain('already has an edition');
  });

  test('but not beside itself, nor with another list', async () => {
    const cwd = fresh();
    const { run } = await stuck(cwd);
    expect((await crawl(cwd)).stderr).toContain('Another command is writing');
    run.child.kill('SIGKILL');
    await run;
    const other = await census(argsFor('2026-01-01').with(1, 'other.txt'), { cwd, env: web.env });
    expect(other.stderr).toContain('was begun with another list');
    expect(readFileSync(join(cwd, 'data/panels/p/domains.csv'), 'utf8')).toContain('s11.test');
  });

  test('after the disk fills', async () => {
    const cwd = fresh();
    // A limit on file size fails a write part of the way through, as a full disk does.
    const command = [
      '-c',
      'trap "" XFSZ; ulimit -f 16; exec "$@"',
      'sh',
      process.execPath,
      join(root, 'src/cli/main.ts'),
    ];
    const child = spawn('sh', [...command, ...argsFor('2026-01-01')], { cwd, env: { ...process.env, ...web.env } });
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Free some disk space')]);
    expect(dates(cwd)).toEqual([]);

    web.clear();
    await crawl(cwd);
    expect(asked().length).toBeLessThan(12);
    expect(outcomes(cwd)).toEqual(Array(12).fill('file'));
  });

  test.each([
    ['yesterday’s journal', '2026-01-09/snapshot.warc.gz.part', false, '2026-01-09'],
    ['a snapshot that was never measured', '2026-01-09/snapshot.warc.gz', false, '2026-01-09'],
    ['a published snapshot', '2026-01-09/snapshot.warc.gz', true, '2026-01-10'],
    ['a stale journal', '2026-01-01/snapshot.warc.gz.part', false, '2026-01-10'],
  ])('on the right date, given %s', (_, file, published, date) => {
    vi.setSystemTime('2026-01-10T23:30:00Z');
    expect(dateToCrawl(folder({ [`snapshots/p/${file}`]: '' }), { panel: 'p' }, () => published)).toBe(date);
    vi.useRealTimers();
  });
});

describe('a crawl that reads too little makes no edition', () => {
  test('when it reads nothing; each rerun retries the failures', async () => {
    const cwd = fresh();
    serve(0);
    for (let run = 0; run < 2; run++) {
      web.clear();
      const { code, stderr } = await crawl(cwd);
      expect([code, stderr]).toEqual([1, expect.stringMatching(/Only 0 of 12 domains .* this machine’s network/)]);
      expect([dates(cwd), web.lookedUp.filter((name) => name === 's0.test').length]).toEqual([[], 2]);
    }
    serve();
    await crawl(cwd);
    expect(outcomes(cwd)).toEqual(Array(12).fill('file'));
    expect(existsSync(`${journal(cwd)}.held`)).toBe(false);
  });

  test('when it falls far below the last edition; a rerun spares the read and the refusing', async () => {
    const cwd = fresh();
    await crawl(cwd);
    serve(6, { '*': 503 });
    Object.assign(web.sites, { 's6.test': { '*': 403 }, 's7.test': { tls: 'reset' } });
    expect((await crawl(cwd, '2026-02-01')).stderr).toContain(
      'Only 6 domains could be read, where the last edition read 12',
    );
    expect(dates(cwd)).toEqual(['2026-01-01']);

    serve();
    await crawl(cwd, '2026-02-01');
    expect(asked()).toEqual(DOMAINS.slice(7));
    expect(outcomes(cwd, '2026-02-01').filter((outcome) => outcome !== 'file')).toEqual(['refused']);
  });

  test('unless the share is accepted', async () => {
    const cwd = fresh();
    serve(0, { '*': 403 });
    await crawl(cwd, '2026-01-01', '--accept-low-share');
    expect(outcomes(cwd)).toEqual(Array(12).fill('refused'));
  });

  test.each([
    [4, 100, 0, true],
    [5, 100, 0, false],
    [74, 100, 100, true],
    [75, 100, 100, false],
    [1, 3, 3, false],
    [50, 50, 100, false],
  ])('%i of %i read, after %i: held is %s', (read, size, before, held) => {
    const earlier = Array.from({ length: before }, (_, at) => ({ domain: String(at), outcome: 'file' }));
    const wasRead = (domain) => (Number(domain) < size ? Number(domain) < read : undefined);
    expect(shortfall({ read, wasRead }, size, earlier) !== undefined).toBe(held);
  });
});
