import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { visitDomain } from '../src/crawl/visit.ts';
import { networkOf } from './support/web/client.ts';
import { hasIpv6, PRIVATE, PRIVATE_V6, startWeb } from './support/web/index.ts';
import { drip, drop, endless, hang, inTurn, page, raw, redirect, reply, tagged } from './support/web/routes.ts';

const OPEN = 'User-agent: *\nDisallow: /private\n';
const GZIP = { 'content-encoding': 'gzip' };
const ZEROS = Buffer.alloc(16 << 20, '#');
const hops = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [at === 0 ? '/robots.txt' : `/${at}`, redirect(`/${at + 1}`)]),
  );

const web = await startWeb({
  'site.test': {},
  'www.site.test': {},
  'other.test': {},
  'www.only-www.test': { '/robots.txt': OPEN },
});
afterAll(web.close);
beforeEach(web.clear);

/** Visits site.test, which serves `site`. Its `www.` does not resolve unless `others` gives it. */
function visit(site, { others = {}, timeout = 20, known = undefined } = {}) {
  Object.assign(web.sites, { 'site.test': site, 'www.site.test': undefined, 'other.test': {} }, others);
  return visitDomain({ domain: 'site.test', rank: 1 }, networkOf(web, { timeout }), undefined, known);
}
const summary = ({ exchanges }) =>
  exchanges.map((each) => `${each.role} ${each.url} ${each.answer?.status ?? each.failure}`);
const text = (exchange) => Buffer.from(exchange.answer.body).toString();
const first = async (route, options) => (await visit({ '/robots.txt': route }, options)).exchanges[0];

describe('what is requested', () => {
  test('robots.txt, llms.txt, five own links, tdmrep.json and the home page, on one connection', async () => {
    const links = [
      'https://other.test/x',
      '/private/a',
      '/a',
      '/a#again',
      'mailto:a@site.test',
      'b',
      '/c',
      '/d',
      '/e',
      '/f',
    ];
    const llms = `# Site\n\n## Docs\n${links.map((link) => `- [x](${link})\n`).join('')}`;
    const result = await visit({ '/robots.txt': OPEN, '/llms.txt': llms, '/a': page, '/': page });
    expect(web.log.map((entry) => entry.host + entry.path)).toEqual(
      ['robots.txt', 'llms.txt', 'a', 'b', 'c', 'd', 'e', '.well-known/tdmrep.json', ''].map(
        (path) => `site.test/${path}`,
      ),
    );
    expect(result.exchanges.map(text)).toEqual([OPEN, llms, '', '', '', '', '', '', '']);
    expect(web.dialled).toHaveLength(1);
    for (const { headers } of web.log) {
      expect(headers['user-agent']).toMatch(/^CrawlerCensusBot\/[\d.]+ \(\+https:\/\/census\.example\/bot\/\)$/);
    }
  });

  test.each([403, 429, 500, 202, 200])('a site that was not read (%s) gets one request', async (status) => {
    await visit({ '*': reply(status, {}, '<html>') }, { others: { 'www.site.test': {} } });
    expect(web.log).toHaveLength(1);
  });

  test('a site that opts out gets one request, and its body is dropped', async () => {
    const result = await visit({ '/robots.txt': 'User-agent: crawlercensusbot\nDisallow: /\nAllow: /llms.txt' });
    expect(result.optedOut).toBe(true);
    expect(result.exchanges.map(text)).toEqual(['']);
  });

  test('a site closed to all is read, and asked nothing more', async () => {
    const result = await visit({ '/robots.txt': 'User-agent: *\nDisallow: /' });
    expect(result.optedOut).toBeUndefined();
    expect(result.exchanges.map((each) => each.failure)).toEqual([undefined, 'disallowed', 'disallowed', 'disallowed']);
    expect(web.paths('site.test')).toEqual(['/robots.txt']);
  });

  test('nothing follows a 429', async () => {
    await visit({ '/llms.txt': '# Site\n[a](/a) [b](/b)', '/a': 429 });
    expect(web.paths('site.test')).toEqual(['/robots.txt', '/llms.txt', '/a']);
  });

  test('www. is asked when the name does not resolve, and then for everything', async () => {
    expect(summary(await visitDomain({ domain: 'only-www.test', rank: null }, networkOf(web)))).toEqual([
      'robots https://only-www.test/robots.txt dns',
      'robots https://www.only-www.test/robots.txt 200',
      'llms https://www.only-www.test/llms.txt 404',
      'tdmrep https://www.only-www.test/.well-known/tdmrep.json 404',
      'home https://www.only-www.test/ 404',
    ]);
  });
});

describe('redirects', () => {
  test('five are followed, and a sixth is not', async () => {
    expect(summary(await visit({ ...hops(5), '/5': OPEN }))[5]).toBe('robots https://site.test/5 200');
    expect(summary(await visit({ ...hops(6), '/6': OPEN })).slice(5)).toEqual(['robots https://site.test/5 301']);
  });

  test.each(['/robots.txt', 'ftp://other.test/', 'file:///robots.txt', 'https://[', ''])('"%s" is not', async (to) => {
    expect(summary(await visit({ '/robots.txt': redirect(to) }))).toEqual(['robots https://site.test/robots.txt 301']);
  });

  test('a target may be plain HTTP, hold UTF-8, and carry credentials, which are not sent', async () => {
    await first(redirect(Buffer.from('http://me:secret@other.test/é').toString('latin1')));
    expect(web.log[1]).toMatchObject({ host: 'other.test', path: '/%C3%A9' });
    expect(web.log[1].headers.authorization).toBeUndefined();
  });

  test.each([
    ['allows it', OPEN, ['/robots.txt', '/llms.txt']],
    ['is missing', 404, ['/robots.txt', '/llms.txt']],
    ['disallows it', 'User-agent: *\nDisallow: /llms', ['/robots.txt']],
    ['opts out', 'User-agent: CrawlerCensusBot\nDisallow: /\nAllow: /llms.txt', ['/robots.txt']],
    ['cannot be read', 503, ['/robots.txt']],
  ])('to a host whose robots.txt %s', async (_, robots, paths) => {
    const others = { 'other.test': { '/robots.txt': robots, '/llms.txt': '# Other\n[a](/a)' } };
    await visit({ '/llms.txt': redirect('https://other.test/llms.txt') }, { others });
    expect(web.paths('other.test')).toEqual(paths);
  });

  test('to a closed path of the same host', async () => {
    await visit({ '/robots.txt': OPEN, '/llms.txt': redirect('/private/llms.txt') });
    expect(web.paths('site.test')).not.toContain('/private/llms.txt');
  });

  test('a robots.txt reached by a redirect is not fetched twice', async () => {
    const forward = (request, response) => redirect(`https://www.site.test${request.url}`)(request, response);
    await visit(
      { '*': forward },
      { others: { 'www.site.test': { '/robots.txt': 'User-agent: *\nDisallow: /.well' } } },
    );
    expect(web.paths('www.site.test')).toEqual(['/robots.txt', '/llms.txt', '/']);
  });
});

describe('the guard', () => {
  // Each of these leads to this test's own server, on an address that --allow-network does not cover.
  const addresses = [PRIVATE, `::ffff:${PRIVATE}`, ...(hasIpv6 ? [PRIVATE_V6] : [])];
  const literals = [
    PRIVATE,
    '2130706434',
    '0x7f.2',
    '127.0.0.02',
    `[::ffff:${PRIVATE}]`,
    ...(hasIpv6 ? ['[::1]'] : []),
  ];

  test.each(addresses)('refuses a name that resolves to %s', async (address) => {
    expect(summary(await visit({ addresses: [address] }))).toEqual([
      'robots https://site.test/robots.txt private-address',
    ]);
    expect(web.dialled).toEqual([]);
  });

  test.each([...literals, 'other.test'])('refuses a redirect to %s', async (host) => {
    const others = { 'other.test': { addresses: [PRIVATE] } };
    const result = await visit({ '/robots.txt': redirect(`http://${host}/robots.txt`) }, { others });
    expect(result.exchanges.map((each) => each.failure)).toEqual([undefined, 'private-address']);
    expect(web.dialled).toEqual(['127.0.0.1']);
  });

  test('dials only the permitted addresses of a mixed answer', async () => {
    await visit({ addresses: [PRIVATE, '127.0.0.1'] });
    expect(web.dialled).toEqual(['127.0.0.1']);
  });

  test('checks again when a name changes its address between connections', async () => {
    const answers = [['127.0.0.1']];
    const site = { addresses: () => answers.shift() ?? [PRIVATE], '/robots.txt': reply(404, { connection: 'close' }) };
    expect(summary(await visit(site))[1]).toBe('llms https://site.test/llms.txt private-address');
    expect(web.dialled).toEqual(['127.0.0.1']);
  });

  test.each(addresses)('the server at %s is there, once its range is opened', async (address) => {
    web.sites['site.test'] = { addresses: [address] };
    const network = networkOf(web, { allowNetwork: [PRIVATE, PRIVATE_V6] });
    expect((await visitDomain({ domain: 'site.test', rank: 1 }, network)).exchanges[0].answer.status).toBe(404);
  });

  test.each(['self-signed', 'wrong-name', 'reset'])('a %s TLS handshake fails', async (tls) => {
    expect((await visit({ tls })).exchanges[0].failure).toBe('connection');
    expect(web.log).toEqual([]);
  });
});

describe('hostile answers', () => {
  test.each([
    ['a silent name server', { addresses: 'silent' }, 'dns'],
    ['a silent handshake', { tls: 'silent' }, 'timeout'],
    ['no answer', { '*': hang }, 'timeout'],
    ['a slow drip', { '*': drip() }, 'timeout'],
  ])('%s ends at the deadline', async (_, site, failure) => {
    expect((await visit(site, { timeout: 0.5 })).exchanges[0].failure).toBe(failure);
  });

  test.each([
    ['/llms.txt', [404, 301, 'not-recorded', 'not-recorded', 'not-recorded']],
    ['/robots.txt', [301, 'timeout']],
  ])('a visit that runs out of time at %s starts no more requests', async (path, results) => {
    const later = performance.now() + 3_600_000;
    const stall = (request, response) => {
      vi.spyOn(performance, 'now').mockReturnValue(later);
      redirect('/next')(request, response);
    };
    const { exchanges } = await visit({ [path]: stall }).finally(vi.restoreAllMocks);
    expect(exchanges.map((each) => each.answer?.status ?? each.failure)).toEqual(results);
    expect(web.log.at(-1).path).toBe(path);
  });

  test('a refusal stands though its body never ends', async () => {
    expect((await first(drip(403), { timeout: 1.5 })).answer).toMatchObject({ status: 403, truncated: true });
  });

  test('a home page that never ends still gives its headers', async () => {
    const { exchanges } = await visit({ '/': endless('<p>', { 'tdm-reservation': '1' }) });
    expect(exchanges.at(-1).answer.headers['tdm-reservation']).toBe('1');
  });

  test.each([
    ['endless', endless('# padding\n'.repeat(5000))],
    ['endless gzip', endless(gzipSync(ZEROS), GZIP)],
    ['over-compressed gzip', reply(200, GZIP, gzipSync(ZEROS))],
    [
      'over-compressed brotli',
      reply(200, { 'content-encoding': 'br' }, brotliCompressSync(ZEROS, { params: { 1: 3 } })),
    ],
  ])('an %s body is cut at 2 MiB', async (_, route) => {
    const { answer } = await first(route);
    expect([answer.body.length, answer.body[0], answer.truncated]).toEqual([2_097_152, 35, true]);
  });

  test.each([
    ['no HTTP', raw('SSH-2.0\r\n\r\n')],
    ['a closed connection', drop],
    ['a body cut short', raw('HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *')],
    ['a bad chunk', raw('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n')],
    ['an upgrade', raw('HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n')],
    ['a status below 100', raw('HTTP/1.1 099 Odd\r\n\r\n')],
    ['a megabyte of headers', raw(`HTTP/1.1 200 OK\r\nX: ${'x'.repeat(1 << 20)}\r\n\r\n`)],
    ['false gzip', reply(200, GZIP, OPEN)],
    ['gzip cut short', reply(200, GZIP, gzipSync(OPEN).subarray(0, 25))],
    ['gzip that yields nothing for ever', endless(Buffer.concat(Array(4000).fill(gzipSync(''))), GZIP)],
  ])('%s is a failed connection', async (_, route) => {
    expect((await first(route)).failure).toBe('connection');
  });

  test.each([
    ['gzip', reply(200, GZIP, gzipSync(OPEN))],
    ['a label that is no encoding', reply(200, { 'content-encoding': 'UTF-8' }, OPEN)],
    ['100 kB of headers', reply(200, { 'content-security-policy': 'x'.repeat(100_000) }, OPEN)],
    ['early hints', raw(`HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 200 OK\r\nConnection: close\r\n\r\n${OPEN}`)],
    ['HTTP/1.0', raw(`HTTP/1.0 200 OK\r\n__proto__: x\r\n\r\n${OPEN}`)],
    ['bytes after the body', raw(`HTTP/1.1 200 OK\r\nContent-Length: ${OPEN.length}\r\n\r\n${OPEN}junk`)],
  ])('a file is read through %s', async (_, route) => {
    expect(text(await first(route))).toBe(OPEN);
  });

  test('a request on a connection that the server has just closed is sent again', async () => {
    const { exchanges } = await visit({ '/llms.txt': inTurn(drop, reply(200, {}, '# Site')) });
    expect(text(exchanges[1])).toBe('# Site');
  });
});

describe('what is already known', () => {
  test('a 304 carries the body forward, with a new time', async () => {
    const site = { '/robots.txt': tagged('"one"', OPEN) };
    const previous = (await visit(site)).exchanges.map((each) => ({ ...each, time: '2020-01-01T00:00:00.000Z' }));
    const [robots] = (await visit(site, { known: { previous } })).exchanges;
    expect([text(robots), robots.answer.status, robots.answer.headers['x-census-revalidated']]).toEqual([
      OPEN,
      200,
      '304',
    ]);
    expect(robots.time > '2021').toBe(true);
    expect(text(await first(tagged('"two"', '# new'), { known: { previous } }))).toBe('# new');
  });

  test('Last-Modified serves when there is no ETag', async () => {
    const route = reply(200, { 'last-modified': 'Wed, 01 Jan 2025 00:00:00 GMT' }, OPEN);
    const previous = [await first(route)];
    web.clear();
    await first(route, { known: { previous } });
    expect(web.log[0].headers['if-modified-since']).toBe('Wed, 01 Jan 2025 00:00:00 GMT');
  });

  test('a site that opted out has still opted out when its file is unchanged', async () => {
    const site = { '/robots.txt': tagged('"one"', 'User-agent: CrawlerCensusBot\nDisallow: /') };
    const previous = (await visit(site)).exchanges;
    expect((await visit(site, { known: { previous } })).optedOut).toBe(true);
  });
});
