import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import crawlers from '../data/crawlers.json';
import { measureVisit } from '../src/editions/measure-visit.ts';
import { isRobotsFile } from '../src/readings/outcome.ts';
import { optsOut, readAll } from '../src/readings/read.ts';
import { isNamed, readingOf } from '../src/readings/reading.ts';
import { parseRobots } from '../src/robots/index.ts';
import { describeShared, shared } from './support/shared.ts';

const read = (file, token = 'GPTBot') => readingOf(readAll(parseRobots(file), crawlers), token);

test.each([
  ...['/', '/*', '*', '*/', '/*$', '*$', '/**'].map((pattern) => [`Disallow: ${pattern}`, 'blocked']),
  ['Disallow: /\nAllow: /robots.txt', 'blocked'],
  ['Disallow: /\nAllow: /a\nDisallow: /a*', 'blocked'],
  ['Disallow: /\nAllow: /$', 'mostly'],
  ['Disallow: /\nAllow: *.css$', 'mostly'],
  ['Disallow: /\nAllow: /', 'open'],
  ['Disallow: /$', 'partly'],
  ['Disallow: /archive', 'partly'],
  ['Disallow: /admin/users', 'open'],
  ['Disallow:', 'open'],
])('beside a catch-all that closes /admin, %j is %s', (rules, access) => {
  expect(read(`User-agent: *\nDisallow: /admin\nUser-agent: GPTBot\n${rules}`).access).toBe(access);
});

test('a reading names its lines, and Applebot follows Googlebot', () => {
  const file = 'User-agent: Googlebot\nAllow: /\nUser-agent: *\nAllow: /\nUser-agent: *\nDisallow: /*.txt';
  expect(read(file, 'Applebot')).toMatchObject({ group: 'fallback', agentLine: 1, line: 2, lessThanGooglebot: false });
  expect(read(file)).toEqual({
    group: 'catch-all',
    access: 'open',
    agentLine: 3,
    line: 4,
    homeClosed: false,
    pagesClosed: 0,
    pathRules: true,
    llmsClosed: true,
    lessThanGooglebot: true,
  });
});

test.each([
  ['User-agent: CrawlerCensusBot\nDisallow: /', true],
  ['User-agent: CrawlerCensusBot\nDisallow: /a', false],
  ['User-agent: *\nDisallow: /', false],
])('%j opts out: %s', (file, expected) => expect(optsOut(parseRobots(file))).toBe(expected));

describe('files near the size limit', () => {
  const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
  const agents = (tokens) => tokens.map((token) => `User-agent: ${token}\n`).join('');
  const everyone = agents(['*', ...crawlers.map(({ token }) => token)]);

  test.each([
    ['wildcard rules', everyone + lines(20_000, (i) => `Disallow: /*a${i}*b*c$`)],
    ['plain rules', everyone + lines(24_000, (i) => `Disallow: /p/${i}/x`)],
    ['thousands of groups', lines(8000, (i) => `${agents(['*', crawlers[i % 28].token])}Disallow: /*/${i}/`)],
    [
      'a group for each crawler',
      lines(28, (i) => `${agents(['*', crawlers[i].token])}${lines(800, (j) => `Disallow: /*/${j}*.x`)}`),
    ],
  ])('in %s, one last rule makes the difference', (_, file) => {
    const ending = `${file}User-agent: GPTBot\nDisallow: /last`;
    expect(ending.length).toBeGreaterThan(400_000);
    expect(read(file).access).toBe('open');
    expect(read(ending)).toMatchObject({ access: 'partly', line: ending.split('\n').length, lessThanGooglebot: true });
  });

  test('one written to defeat the tree gets no verdict', () => {
    const rules = lines(690, (i) => `Disallow: /*${'a'.repeat(i + 1)}`);
    const body = Buffer.from(`User-agent: *\n${rules}User-agent: GPTBot\n${rules}`);
    expect(() => read(body)).toThrow('too many overlapping wildcard rules');
    const exchange = {
      role: 'robots',
      url: 'https://a.example/robots.txt',
      hop: 0,
      answer: { status: 200, headers: {}, body },
    };
    const row = measureVisit({ domain: 'a.example', rank: 1, exchanges: [exchange] }, crawlers);
    expect(row).toEqual({ domain: 'a.example', rank: 1, status: 200, outcome: 'too-intricate', llms: 'not-asked' });
  });
});

describeShared('counts from an independent reading', () => {
  test.each([
    ['top-sites', '2024-07-14', 'list.csv'],
    ['news', '2026-06-15', '2026-06-15.csv'],
  ])('%s on %s', (panel, date, list) => {
    const listed = parse(readFileSync(shared(`archives/${panel}/${list}`))).map(([, domain]) => `${domain}.txt`);
    const sites = readdirSync(shared(`archives/${panel}/${date}`))
      .filter((name) => listed.includes(name))
      .map((name) => readFileSync(shared(`archives/${panel}/${date}/${name}`)))
      .filter((body) => isRobotsFile(body, parseRobots(body)))
      .map((body) => readAll(parseRobots(body), crawlers));
    const expected = parse(readFileSync(shared(`cases/${panel}-${date}.crawlers.csv`)), { columns: true, cast: true });
    const measured = expected.map(({ crawler }) => {
      const all = sites.map((readings) => readingOf(readings, crawler));
      const named = all.filter((reading) => isNamed(reading, crawler));
      const having = (readings, field, value) => readings.filter((reading) => reading[field] === value).length;
      return {
        crawler,
        blocked_by_name: having(named, 'access', 'blocked'),
        mostly_by_name: having(named, 'access', 'mostly'),
        partly_by_name: having(named, 'access', 'partly'),
        named: named.length,
        blocked_any_rule: having(all, 'access', 'blocked'),
        home_closed: having(all, 'homeClosed', true),
        pages_closed: having(all, 'pagesClosed', 4),
      };
    });
    expect(measured).toHaveLength(29);
    expect(measured).toEqual(expected);
  });
});
