import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import crawlers from '../data/crawlers.json';
import { buildRobots } from '../src/advice/builder.ts';
import { linesFor } from '../src/advice/choices.ts';
import { readAll } from '../src/readings/read.ts';
import { readingOf } from '../src/readings/reading.ts';
import { parseRobots } from '../src/robots/index.ts';

/** `|` stands for a line break. */
const build = (choices, file = '') =>
  buildRobots(choices, crawlers, file.replaceAll('|', '\n')).text.replaceAll('\n', '|');

describe('the builder', () => {
  test('gives the lines for one crawler', () => {
    expect(linesFor('block', 'GPTBot')).toEqual(['User-agent: GPTBot', 'Disallow: /']);
    expect(linesFor('allow', 'GPTBot')).toEqual(['User-agent: GPTBot', 'Allow: /']);
  });

  test.each([
    [
      'writes the lines alone',
      { GPTBot: 'block', CCBot: 'block', 'OAI-SearchBot': 'allow' },
      '',
      'User-agent: GPTBot|User-agent: CCBot|Disallow: /||User-agent: OAI-SearchBot|Allow: /|',
    ],
    [
      'ends a last group that has no rule',
      { GPTBot: 'block' },
      'User-agent: *|Crawl-delay: 5',
      'User-agent: *|Crawl-delay: 5|Disallow:||User-agent: GPTBot|Disallow: /|',
    ],
    [
      'takes one name out of a shared group',
      { GPTBot: 'allow' },
      'User-agent: GPTBot|User-agent: CCBot|Disallow: /|',
      'User-agent: CCBot|Disallow: /|',
    ],
    [
      'removes a whole group with its Crawl-delay, and keeps the Sitemap',
      { GPTBot: 'allow' },
      'User-agent: *|Disallow: /a||User-agent: GPTBot|Crawl-delay: 9|Disallow: /||Sitemap: https://example.com/s.xml|',
      'User-agent: *|Disallow: /a||Sitemap: https://example.com/s.xml|',
    ],
    [
      'does not hand one crawler’s Crawl-delay to another',
      { GPTBot: 'allow' },
      'User-agent: A|Crawl-delay: 1|User-agent: GPTBot|Crawl-delay: 9|User-agent: B|Disallow: /|',
      'User-agent: A|Crawl-delay: 1|User-agent: B|Disallow: /|',
    ],
    [
      'lets a crawler into a closed site, but not into its private paths',
      { GPTBot: 'allow' },
      'User-agent: *|Content-Signal: ai-train=no|Disallow: /|Disallow: /admin|',
      'User-agent: *|Content-Signal: ai-train=no|Disallow: /|Disallow: /admin||User-agent: GPTBot|Allow: /|Disallow: /admin|Content-Signal: ai-train=no|',
    ],
    [
      'keeps Applebot on the rules that it borrowed from Googlebot',
      { Googlebot: 'block' },
      'User-agent: Googlebot|Disallow: /a|',
      'User-agent: Applebot|Disallow: /a||User-agent: Googlebot|Disallow: /|',
    ],
    [
      'leaves a file that already says so',
      { GPTBot: 'block', CCBot: 'allow' },
      'User-agent: gptbot|Disallow: /',
      'User-agent: gptbot|Disallow: /',
    ],
  ])('%s', (_, choices, file, expected) => expect(build(choices, file)).toBe(expected));

  test('keeps CRLF', () => {
    expect(buildRobots({ CCBot: 'block' }, crawlers, 'User-agent: *\r\nDisallow:').text).toBe(
      'User-agent: *\r\nDisallow:\r\n\r\nUser-agent: CCBot\r\nDisallow: /\r\n',
    );
  });

  test('fills the size limit to the byte, and refuses to pass it', () => {
    const file = (bytes) => `#${'é'.repeat(1000)}${'x'.repeat(bytes - 2002)}\n`;
    expect(Buffer.byteLength(buildRobots({ CCBot: 'block' }, crawlers, file(511_969)).text)).toBe(512_000);
    expect(buildRobots({ CCBot: 'block' }, crawlers, file(511_970)).refused).toContain('500 KiB');
    expect(buildRobots({ CCBot: 'allow' }, crawlers, file(600_000)).refused).toContain('500 KiB');
  });

  test('refuses a web page', () => {
    expect(buildRobots({ CCBot: 'block' }, crawlers, '<!doctype html><p>Hello').refused).toContain('web page');
  });
});

describe('in any file', () => {
  const TOKENS = ['GPTBot', 'CCBot', 'Googlebot', 'Applebot', 'Applebot-Extended'];
  const PATHS = ['/', '/a', '/a/b', '/a/b/c', '/b.pdf', '/about', '/x?q=1', '/llms.txt'];
  const line = (keys, values) =>
    fc
      .tuple(fc.constantFrom(...keys), fc.constantFrom(...values), fc.constantFrom('', '', ' # why'))
      .map((p) => p.join(''));
  const agent = line(
    ['User-agent: ', 'user-agent:', ' User agent: ', 'User-agent ', '\uFEFFUser-agent: '],
    [...TOKENS, '*', '*', '*', 'gptbot/1.0', 'GPTBot, CCBot', 'OtherBot', 'Bingbot', ''],
  );
  const rule = line(
    ['Disallow: ', 'Disallow: ', 'Allow: ', 'disalow:'],
    ['/', '/', '/', '', '*', '/*', '/$', '/a', '/a/b', '/*.pdf$', '/*?', 'a', '/robots.txt'],
  );
  const other = fc.constantFrom('', '', '# note', 'Crawl-delay: 5', 'Content-Signal: search=yes', 'Sitemap: /s.xml');
  const files = fc
    .tuple(
      fc.array(fc.oneof(agent, rule, other), { maxLength: 24, size: 'max' }),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.boolean(),
    )
    .map(([lines, newline, ended]) => lines.join(newline) + (ended ? newline : ''));
  const someChoices = fc.dictionary(fc.constantFrom(...TOKENS), fc.constantFrom('block', 'allow'));

  test('the result reads back as chosen, and no other crawler’s verdict changes', async () => {
    let merged = 0;
    const property = fc.property(files, someChoices, (file, choices) => {
      const built = buildRobots(choices, crawlers, file);
      fc.pre(!built.refused);
      if (built.text !== file) merged++;
      const [before, after] = [file, built.text].map((text) => {
        const robots = parseRobots(text);
        const readings = readAll(robots, crawlers);
        return ({ token, fallback }) => ({
          access: readingOf(readings, token).access,
          open: PATHS.filter((path) => robots.isAllowed(token, path, fallback)),
          named: robots.group(token).kind === 'named',
        });
      });
      for (const crawler of [
        ...crawlers.filter(({ token }) => [...TOKENS, 'Bingbot'].includes(token)),
        { token: '*' },
      ]) {
        const [was, is] = [before(crawler), after(crawler)];
        if (choices[crawler.token] === 'block') expect(is).toEqual({ access: 'blocked', open: [], named: true });
        else if (choices[crawler.token] === 'allow') expect([is.access, is.open[0]]).toEqual(['open', '/']);
        else expect([is.access, is.open]).toEqual([was.access, was.open]);
      }
      expect(after({ token: 'OtherBot' })).toEqual(before({ token: 'OtherBot' }));
      expect(buildRobots(choices, crawlers, built.text).text).toBe(built.text);
    });
    await fc.assert(property, { seed: 9309, numRuns: 3000 });
    expect(merged).toBeGreaterThan(2000);
  });
});
