// Politeness, as the servers' own logs show it.
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { Manners } from '../src/crawl/manners.ts';
import { rulesIn } from '../src/crawl/rules.ts';
import { census, folder } from './support/census.ts';
import { startWeb } from './support/web/index.ts';
import { drop, redirect } from './support/web/routes.ts';

const names = (prefix, length) => Array.from({ length }, (_, at) => `${prefix}${at}.many.test`);
const all = (domains, site) => Object.fromEntries(domains.map((domain) => [domain, site]));
/** Redirects each path to the same one on `host`. With `marked`, no two domains lead to one address. */
const forwardTo = (host, marked = true) => ({
  '*': (request, response) =>
    redirect(`https://${host}${request.url}${marked ? `?from=${request.headers.host}` : ''}`)(request, response),
});

/** Holds back every answer until `most` requests wait together, and a little longer, in case there are more. */
function crowd(most) {
  let waiting = [];
  return (_request, response) => {
    if (!waiting) return response.writeHead(403).end();
    if (waiting.push(response) !== most) return;
    setTimeout(() => {
      for (const each of waiting) each.writeHead(403).end();
      waiting = undefined;
    }, 300);
  };
}

const web = await startWeb({
  ...all(names('alias', 6), forwardTo('hub.test')),
  ...all(names('mirror', 6), forwardTo('busy.test')),
  ...all(names('twin', 6), forwardTo('hub.test', false)),
  ...all(names('heir', 6), forwardTo('out.test', false)),
  ...all(names('orphan', 6), forwardTo('dead.test', false)),
  'out.test': { '/robots.txt': 'User-agent: CrawlerCensusBot\nDisallow: /' },
  'dead.test': { '*': drop },
  'hub.test': { wait: 20 },
  'www.hub.test': { wait: 20 },
  'busy.test': { '*': 429 },
  'slow.test': { '/robots.txt': 'User-agent: *\nCrawl-delay: 0.5\nDisallow: /x' },
  'to-slow.test': forwardTo('slow.test', false),
  'quick.test': {},
});
afterAll(web.close);
beforeEach(web.clear);

async function crawl(domains, ...args) {
  const cwd = folder({ 'list.txt': domains.join('\n') });
  const result = await census(['crawl', 'list.txt', '--panel', 'p', ...web.args, ...args], { cwd, env: web.env });
  expect(result.code, result.stderr).toBe(0);
  return result;
}
const mostAtOnce = (log) =>
  Math.max(...log.map((a) => log.filter((b) => b.start <= a.start && a.start < b.end).length));

test.each([
  [64, []],
  [5, ['--concurrency', '5']],
])('%i requests are in flight, and no more', async (most, args) => {
  const domains = names('s', most + 16);
  Object.assign(web.sites, all(domains, { '*': crowd(most) }));
  await crawl(domains, '--accept-low-share', '--timeout', '60', ...args);
  expect(mostAtOnce(web.log)).toBe(most);
});

test('a site has one request at a time, however many domains lead to it', async () => {
  await crawl([...names('alias', 6), 'hub.test', 'www.hub.test']);
  const log = web.log.filter(({ host }) => host.endsWith('hub.test'));
  expect([log.length, mostAtOnce(log)]).toEqual([33, 1]);
});

test('an address that many domains lead to is asked once, and once more if it fails', async () => {
  const { stdout } = await crawl([...names('twin', 6), ...names('heir', 6), ...names('orphan', 6)]);
  expect(['hub.test', 'out.test', 'dead.test'].map((host) => web.paths(host).length)).toEqual([4, 1, 2]);
  expect(stdout).toMatch(/6 {2}no-file.*\n +6 {2}connection.*\n +6 {2}opted-out/);
});

test('after a 429, no domain’s redirect reaches that site', async () => {
  const { stdout } = await crawl([...names('mirror', 6), 'quick.test']);
  expect(web.paths('busy.test')).toHaveLength(1);
  expect(stdout).toMatch(/6 {2}rate-limited/);
});

test('Crawl-delay parts every request to a site, and holds up no other', async () => {
  await crawl(['slow.test', 'to-slow.test', 'quick.test'], '--concurrency', '1');
  const log = web.log.filter(({ host }) => host === 'slow.test');
  expect(log).toHaveLength(8);
  for (let at = 1; at < log.length; at++) expect(log[at].start - log[at - 1].start).toBeGreaterThanOrEqual(500);
  expect(web.log.findLast(({ host }) => host === 'quick.test').start).toBeLessThan(log.at(-1).start);
});

test.each([
  ['User-agent: *\nCrawl-delay: 2.5', 2.5],
  ['User-agent: *\nCrawl-delay: 9\nDisallow:\nUser-agent: CrawlerCensusBot\ncrawl-delay: 3 # please', 3],
  ['User-agent: Bingbot\nCrawl-delay: 9\nDisallow:', 0],
  ['User-agent: *\nCrawl-delay: soon\nCrawl-delay: -4', 0],
])('the delay in %j is %d', (text, seconds) => {
  expect(rulesIn({ status: 200, headers: {}, body: Buffer.from(text) }).delaySeconds).toBe(seconds);
});

test('a delay of a day is honoured as ten seconds', async () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  const manners = new Manners(1);
  manners.delay('slow.test', 86_400);
  now.mockReturnValue(10_000);
  expect(
    await manners.inTurn('slow.test', { priority: 0, expires: Infinity }, async () => ({ failure: 'dns' })),
  ).toEqual({ failure: 'dns' });
  now.mockRestore();
});
