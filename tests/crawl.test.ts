import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { drawFromFile } from '../src/crawl/draw.ts';
import { loadEdition } from '../src/editions/store.ts';
import { census, folder, root } from './support/census.ts';
import { PRIVATE, startWeb } from './support/web/index.ts';
import { drip, drop, hang, inTurn, page, redirect, reply, tagged } from './support/web/routes.ts';

const BLOCKS = 'User-agent: GPTBot\nDisallow: /\n';
const TRANCO_LIST = '1,a.test\r\n2,_bad\r\n3,builder.test\r\n4,b.test\r\n';
const TRANCO_FACTS = JSON.stringify({ list_id: 'TEST1', available: true, created_on: '2026-10-14T22:00:03.1' });

/** Each site with the outcome that it must get. */
const OUTCOMES = {
  'file.test': ['file', { '/robots.txt': BLOCKS, '/llms.txt': '# A\n> B\n## C\n- [d](/d)\n- [e](/e)', '/d': page }],
  'reserved.test': ['no-file', { '/.well-known/tdmrep.json': '[{"location":"/","tdm-reservation":1}]', '/': page }],
  'soft-404.test': ['file', { '/robots.txt': BLOCKS, '*': page }],
  'page.test': ['not-a-file', { '*': page }],
  'refused.test': ['refused', { '*': 403 }],
  'limited.test': ['rate-limited', { '*': 429 }],
  'broken.test': ['server-error', { '*': 503 }],
  'nowhere.test': ['dns', undefined],
  'drip.test': ['timeout', { '*': drip() }],
  'untrusted.test': ['connection', { tls: 'self-signed' }],
  'private.test': ['private-address', { addresses: [PRIVATE] }],
  'loop.test': ['redirects', { '/robots.txt': redirect('/b'), '/b': redirect('/robots.txt') }],
  'only-www.test': ['file', undefined],
  'both-fail.test': ['timeout', { '*': hang }],
  'www-fails.test': ['connection', undefined],
  'flaky.test': ['file', { '/robots.txt': inTurn(drop, reply(200, {}, BLOCKS)) }],
  'flaky-llms.test': ['no-file', { '/llms.txt': inTurn(hang, reply(200, {}, '# Title')), '/': 403 }],
};

const web = await startWeb({
  ...Object.fromEntries(Object.entries(OUTCOMES).map(([domain, [, site]]) => [domain, site])),
  'www.only-www.test': { '/robots.txt': BLOCKS },
  'www.both-fail.test': { tls: 'reset' },
  'www.www-fails.test': { tls: 'reset' },
  'out.test': { '/robots.txt': '# unwilling\nUser-agent: CrawlerCensusBot\nDisallow: /' },
  'a.test': { '/robots.txt': tagged('"a"', BLOCKS) },
  'b.test': {},
  'builder.test': {},
  'tranco.test': {
    '/api/lists/date/latest': TRANCO_FACTS,
    '/api/lists/id/TEST1': TRANCO_FACTS,
    '/api/lists/id/PAGE1': page,
    '/download/TEST1/4': redirect('/list.csv'),
    '/download/TEST1/1': '1,nowhere.test',
    '/list.csv': TRANCO_LIST,
  },
});
afterAll(web.close);

const env = { ...web.env, CENSUS_TRANCO_URL: 'https://tranco.test', NODE_TLS_REJECT_UNAUTHORIZED: '0' };
const crawl = (cwd, ...args) => census(['crawl', '--panel', 'p', ...web.args, ...args], { cwd, env });
const edition = (cwd, date = '2026-01-01') => loadEdition(join(cwd, 'data'), 'p', date);
const snapshot = (cwd, date = '2026-01-01') =>
  gunzipSync(readFileSync(join(cwd, `data/snapshots/p/${date}/snapshot.warc.gz`))).toString();
const JANUARY = ['--date', '2026-01-01'];
const BUILDERS = { 'data/model-builders.csv': 'builder.test' };

describe('a crawl of every kind of site', () => {
  const cwd = folder({ 'list.txt': [...Object.keys(OUTCOMES), 'out.test'].join('\n') });
  let result, rows, log;
  beforeAll(async () => {
    result = await crawl(cwd, 'list.txt', ...JANUARY, '--timeout', '3');
    expect(result.code, result.stderr).toBe(0);
    rows = Object.fromEntries(edition(cwd).rows.map((row) => [row.domain, row]));
    log = [...web.log];
  });

  test.each(Object.entries(OUTCOMES))('%s', (domain, [outcome]) => expect(rows[domain].outcome).toBe(outcome));

  test('measures the files beside robots.txt', () => {
    expect(rows['file.test']).toMatchObject({ llms: 'file', llmsLinks: { checked: 2, answered: 1 } });
    expect(rows['file.test'].readings.GPTBot.access).toBe('blocked');
    expect(rows['soft-404.test']).toMatchObject({ llms: 'absent', tdmFile: 'absent' });
    expect(rows['reserved.test']).toMatchObject({ tdmFile: 'reserved', home: { status: 200 } });
    expect(rows['flaky-llms.test'].llms).toBe('file');
  });

  test('counts a site that opts out, and keeps neither its row nor its text', () => {
    expect([edition(cwd).optedOut.length, rows['out.test']]).toEqual([1, undefined]);
    expect(snapshot(cwd)).not.toContain('unwilling');
  });

  test('tries a network failure once more, at the end, and a refusal never', () => {
    const paths = (host) => log.filter((entry) => entry.host === host).map((entry) => entry.path);
    const hosts = ['drip.test', 'both-fail.test', 'refused.test', 'limited.test', 'broken.test'];
    expect(hosts.map((host) => paths(host).length)).toEqual([2, 2, 1, 1, 1]);
    expect(paths('flaky-llms.test')).toEqual([
      '/robots.txt',
      '/llms.txt',
      '/.well-known/tdmrep.json',
      '/',
      '/llms.txt',
    ]);
    const retried = log.filter((entry) => entry.host === 'flaky.test')[1];
    expect(retried.start).toBeGreaterThan(log.find((entry) => entry.host === 'drip.test').start + 1000);
    expect(web.dialled).not.toContain(PRIVATE);
  });

  test('reports progress in plain lines, and leaves only the snapshot', async () => {
    expect(result.stderr).toMatch(/^Crawling: \d+ of 18, \d read, \d+ s left$/m);
    expect(result.stdout).toContain('read 6 of 18 domains');
    expect(readdirSync(join(cwd, 'data/snapshots/p/2026-01-01'))).toEqual(['snapshot.warc.gz']);
    expect((await census(['verify'], { cwd })).code).toBe(0);
  });
});

describe('the panel', () => {
  test('is drawn from the top of a ZIP, stored, and read again with conditional requests', async () => {
    const zip = zipSync({ 'top-1m.csv': Buffer.from(`${TRANCO_LIST}5,_late\n6,file.test\n`) });
    const cwd = folder({ 'list.zip': zip, 'about.json': '{"title":"Mine"}', ...BUILDERS });
    await crawl(cwd, 'list.zip', '--top', '4', '--about', 'about.json', ...JANUARY);
    expect(readFileSync(join(cwd, 'data/panels/p/domains.csv'), 'utf8')).toBe('rank,domain\n1,a.test\n4,b.test\n');
    expect(edition(cwd).about).toMatchObject({
      title: 'Mine',
      list: { name: 'list.zip', top: 4, invalid: 1, modelBuilders: 1 },
      crawl: { timeoutSeconds: 10 },
    });

    web.clear();
    await crawl(cwd, '--pulse', '--date', '2026-02-01');
    const [first, second] = [edition(cwd), edition(cwd, '2026-02-01')];
    expect([second.kind, second.about]).toEqual(['pulse', first.about]);
    expect(web.log.find((entry) => entry.host === 'a.test').headers['if-none-match']).toBe('"a"');
    expect(second.rows[0].sha256).toBe(first.rows[0].sha256);
    expect(second.rows[0].time > first.rows[0].time).toBe(true);
    expect(snapshot(cwd, '2026-02-01')).toContain(BLOCKS);
  });

  test.each(['latest', 'test1'])('comes from Tranco list "%s", with its id, date and hash', async (id) => {
    const cwd = folder(BUILDERS);
    await crawl(cwd, '--tranco', id, '--top', '4', ...JANUARY);
    expect(edition(cwd).rows.map((row) => row.domain)).toEqual(['a.test', 'b.test']);
    expect(edition(cwd).about).toMatchObject({
      title: 'Tranco top 4',
      list: {
        trancoId: 'TEST1',
        date: '2026-10-14',
        sha256: 'c6a6aad6d83d0a32800c48ad2f172e76648a01e6ee00211503ce7426e587f136',
      },
    });
  });

  test('is not downloaded again by a crawl that resumes', async () => {
    const cwd = folder();
    const run = () => crawl(cwd, '--tranco', 'latest', '--top', '1', ...JANUARY);
    expect((await run()).stderr).toContain('Only 0 of 1 domain');
    web.clear();
    expect((await run()).stdout).toBe('Resuming the crawl of 2026-01-01.\n');
    expect(web.paths('tranco.test')).toEqual([]);
  });

  test('leaves out the built-in model builders and their subdomains', () => {
    const list = join(folder({ list: 'openai.com\ndocs.anthropic.com\nopenai.com.example' }), 'list');
    const panel = drawFromFile(list, undefined, join(root, 'data/model-builders.csv'));
    expect([panel.entries, panel.list.modelBuilders]).toEqual([[{ domain: 'openai.com.example', rank: null }], 2]);
  });

  test('a damaged previous snapshot costs only the conditional requests', async () => {
    const cwd = folder({ 'list.txt': 'a.test' });
    await crawl(cwd, 'list.txt', ...JANUARY);
    writeFileSync(join(cwd, 'data/snapshots/p/2026-01-01/snapshot.warc.gz'), 'junk');
    expect((await crawl(cwd, '--date', '2026-02-01')).stderr).toContain('Could not read all of the previous snapshot');
    expect(edition(cwd, '2026-02-01').rows[0].outcome).toBe('file');
  });

  test('in shards, imports as the edition that one crawl gives', async () => {
    const list = ['file', 'reserved', 'page', 'refused', 'nowhere', 'out', 'a', 'b'].map(
      (name, at) => `${at + 1},${name}.test`,
    );
    const [whole, split] = [0, 1].map(() => folder({ 'list.csv': list.join('\n') }));
    await crawl(whole, 'list.csv', ...JANUARY);
    web.clear();
    await Promise.all(['1/2', '2/2'].map((shard) => crawl(split, 'list.csv', '--shard', shard, ...JANUARY)));
    expect(web.log.filter((entry) => entry.path === '/robots.txt')).toHaveLength(7);
    expect(existsSync(join(split, 'data/editions'))).toBe(false);

    const shards = [1, 2].map((index) => `data/snapshots/p/2026-01-01/shard-${index}-of-2.warc.gz`);
    expect((await census(['import', ...shards, '--panel', 'p', ...JANUARY], { cwd: split })).code).toBe(0);
    const timeless = (cwd) => ({ ...edition(cwd), rows: edition(cwd).rows.map((row) => ({ ...row, time: 0 })) });
    expect(timeless(split)).toEqual(timeless(whole));
  });
});

test.each([
  [['list.txt', '--contact', 'me@example.com'], 'Give --contact'],
  [['list.txt', '--allow-network', 'all'], '--allow-network takes a range'],
  [['list.txt', '--resolver', 'dns.test'], '--resolver takes an IP address'],
  [['list.txt', '--timeout', '0'], 'number of seconds'],
  [['list.txt', '--shard', '3/2'], 'Write it as 2/8'],
  [['list.txt', '--panel', '../p'], 'cannot be a panel id'],
  [['list.txt', '--tranco', 'latest'], 'not both'],
  [['--tranco', 'latest'], '--top 10000'],
  [['--tranco', 'GONE1', '--top', '4'], '(status 404). Check the id.'],
  [['--tranco', 'PAGE1', '--top', '4'], 'does not describe that list as ready'],
  [[], 'No panel "p" is stored'],
])('%j is refused before any site is asked or any file is written', async (args, message) => {
  web.clear();
  const cwd = folder({ 'list.txt': 'a.test' });
  const { code, stderr } = await crawl(cwd, ...args);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect([web.paths('a.test'), readdirSync(cwd)]).toEqual([[], ['list.txt']]);
});

test('there is no crawl without a contact', async () => {
  const args = ['crawl', 'list.txt', '--panel', 'p', '--resolver', web.options.resolver];
  const { code, stderr } = await census(args, { cwd: folder({ 'list.txt': 'a.test' }), env });
  expect([code, stderr]).toEqual([1, expect.stringContaining('Give --contact')]);
});
