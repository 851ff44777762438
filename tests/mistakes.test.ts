import { describe, expect, test } from 'vitest';
import crawlers from '../data/crawlers.json';
import { describeMistake } from '../src/advice/describe-mistake.ts';
import { describeReading } from '../src/advice/describe-reading.ts';
import { describeSignals } from '../src/advice/describe-signals.ts';
import { findMistakes } from '../src/advice/find-mistakes.ts';
import { readAll } from '../src/readings/read.ts';
import { readingOf } from '../src/readings/reading.ts';
import { parseRobots } from '../src/robots/index.ts';

/** `|` stands for a line break. */
function mistakes(file, llms) {
  const body = new TextEncoder().encode(file.replaceAll('|', '\n'));
  return findMistakes(parseRobots(body), { body, crawlers, llms });
}

const MANAGED = '# BEGIN Cloudflare Managed content|User-agent: *|Allow: /|# END Cloudflare Managed Content|';
const SEARCH =
  'OAI-SearchBot Claude-SearchBot meta-webindexer Amzn-SearchBot MistralAI-Index DuckAssistBot PerplexityBot';

describe('likely mistakes', () => {
  test.each([
    ['open-run', 'User-agent: *|Content-Signal: ai-train=no||User-agent: GPTBot|Disallow: /', [1]],
    ['open-run', 'User-agent: Bingbot|Crawl-delay: 5|User-agent: Other|Disallow: /', [1], 'Bingbot'],
    ['managed-allow', `${MANAGED}User-agent: *|Disallow: /`, [3, 6]],
    ['allow-undoes-disallow', 'User-agent: CCBot|Disallow: /|User-agent: CCBot|Allow: /', [2, 4], 'CCBot'],
    ['stray-characters', '# ours|\uFEFFUser-agent: *|Disallow: /a', [2]],
    ['rules-above-groups', 'Disallow: /a|User-agent: *|Disallow: /b', [1]],
    ['misspelt-token', 'User-agent: GTPBot|Disallow: /', [1], 'GPTBot'],
    ['misspelt-token', 'User-agent: Google Extended|Disallow: /', [1], 'Google-Extended'],
    ['misspelt-token', 'User-agent: Google\u2011Extended|Disallow: /', [1], 'Google-Extended'],
    ['misspelt-token', 'User-agent: PerplexiyBot/1.0|Disallow: /', [1], 'PerplexityBot'],
    ['unread-token', 'User-agent: GPTBot, CCBot Bytespider|Disallow: /', [1], 'CCBot Bytespider'],
    ['unread-token', 'User-agent: Mozilla/5.0 (compatible; GPTBot/1.1)|Disallow: /', [1], 'GPTBot'],
    ['brand-for-token', 'User-agent: ChatGPT|Disallow: /', [1], 'GPTBot OAI-SearchBot ChatGPT-User'],
    ['retired-token', 'User-agent: anthropic-ai|User-agent: Claude-Web|Disallow: /', [1, 2], 'ClaudeBot'],
    ['cancels-catch-all', 'User-agent: *|Disallow: /admin|User-agent: GPTBot|Allow: /', [3], 'GPTBot'],
    ['search-shut-out', 'User-agent: Googlebot|Allow: /|User-agent: *|Disallow: /', [4], SEARCH],
    ['llms-hidden', '# See /llms.txt|User-agent: *|Disallow: /*.txt$', [3]],
    ['rule-without-slash', 'User-agent: *|Disallow: admin/|Disallow: https://example.com/a', [2, 3]],
  ])('finds %s in %j', (kind, file, lines, tokens) => {
    expect(mistakes(file)).toEqual([{ kind, lines, tokens: tokens?.split(' ') }]);
  });

  test.each([
    ['an empty file', ''],
    ['a list of names with comments between', 'User-agent: GPTBot|# and|User-agent: CCBot|Disallow: /'],
    ['a run that closes only a path', 'User-agent: Bingbot|Crawl-delay: 5|User-agent: *|Disallow: /a'],
    ['a Crawl-delay below the last name', 'User-agent: GPTBot|User-agent: CCBot|Crawl-delay: 5|Disallow: /'],
    ['a managed block above path rules', `${MANAGED}User-agent: *|Disallow: /a`],
    ['a site that opens only its home page', 'User-agent: *|Allow: /$|Disallow: /'],
    ['a stray rule that the catch-all repeats', 'Disallow: /a|User-agent: *|Disallow: /a'],
    ['a misspelling beside the right name', 'User-agent: GPT-Bot|User-agent: GPTBot|Disallow: /'],
    ['other crawlers with like names', 'User-agent: Pingbot|User-agent: CBot|User-agent: AmazonAdBot|Disallow: /'],
    ['a crawler that likens itself to another', 'User-agent: OtherBot (compatible with Googlebot)|Disallow: /'],
    ['a brand beside one of its crawlers', 'User-agent: OpenAI|User-agent: GPTBot|Disallow: /'],
    ['a retired name beside the current one', 'User-agent: anthropic-ai|User-agent: ClaudeBot|Disallow: /'],
    ['a named group with rules of its own', 'User-agent: *|Disallow: /a|User-agent: GPTBot|Disallow: /b'],
    ['a site closed to all', 'User-agent: *|Disallow: /'],
    ['a choice among AI search', 'User-agent: Googlebot|User-agent: PerplexityBot|Allow: /|User-agent: *|Disallow: /'],
    ['a closed llms.txt that may not exist', 'User-agent: *|Disallow: /*.txt$'],
    ['an llms.txt closed on purpose', '# See /llms.txt|User-agent: *|Disallow: /llms.txt'],
    ['a broken rule for a crawler that we do not measure', 'User-agent: Other|Disallow: admin'],
  ])('says nothing of %s', (_, file) => expect(mistakes(file)).toEqual([]));

  test('an llms.txt that was fetched is hidden from a crawler that may read the rest', () => {
    const file = 'User-agent: GPTBot|Disallow: /*.txt|User-agent: CCBot|Disallow: /';
    expect(mistakes(file, 'file')).toEqual([{ kind: 'llms-hidden', lines: [2], tokens: ['GPTBot'] }]);
    expect(mistakes(file, 'absent')).toEqual([]);
  });

  test('a note holds five lines at most, and a file past the limit is told so', () => {
    expect(mistakes(`User-agent: *|${'Disallow: secret|'.repeat(40_000)}`)).toEqual([
      { kind: 'past-size-limit', lines: [] },
      { kind: 'rule-without-slash', lines: [2, 3, 4, 5, 6] },
    ]);
  });
});

describe('plain words', () => {
  test('a mistake names a few crawlers and counts the rest', () => {
    const { title, advice } = describeMistake({ kind: 'search-shut-out', lines: [4], tokens: SEARCH.split(' ') });
    expect(title).toBe('The catch-all also shuts out AI search');
    expect(advice).toContain('includes OAI-SearchBot, Claude-SearchBot, meta-webindexer and 4 more.');
    expect(describeMistake({ kind: 'constructor', lines: [] }).title).toBe('A likely mistake');
  });

  test.each([
    ['User-agent: Applebot|Disallow: /', 'Blocked', 'Its own group', 'Asked to stay out of the whole site.'],
    ['User-agent: Applebot|Allow: /', 'Allowed by name', 'Its own group', 'May read the whole site.'],
    [
      'User-agent: Googlebot|Disallow: /|Allow: /a',
      'Blocked with exceptions',
      'Googlebot’s group',
      'Asked to stay out, apart from some paths.',
    ],
    [
      'User-agent: *|Disallow: /$',
      'Partly blocked',
      'The catch-all (*)',
      'Asked to stay off the home page, but not the whole site.',
    ],
    ['User-agent: *|Disallow: /a', 'Not blocked', 'The catch-all (*)', 'May read the site, apart from some paths.'],
    ['', 'Not blocked', 'No group applies', 'May read the whole site.'],
  ])('the verdict on Applebot in %j', (file, verdict, decidedBy, detail) => {
    const reading = readingOf(readAll(parseRobots(file.replaceAll('|', '\n')), crawlers), 'Applebot');
    expect(describeReading(reading, { fallback: 'Googlebot' })).toEqual({ verdict, decidedBy, detail });
  });

  test('signals leave out what was not measured', () => {
    expect(describeSignals({ llms: 'not-asked', tdmFile: 'absent' })).toEqual([]);
    expect(
      describeSignals({
        signals: { contentSignal: { search: 'yes', 'ai-train': 'no' }, preamble: true },
        llms: 'file',
        llmsFile: { bytes: 90, summary: true, sections: 1, links: 7 },
        llmsLinks: { checked: 5, answered: 4 },
        home: { tdm: 'reserved' },
      }),
    ).toEqual([
      { name: 'llms.txt', text: 'Published, with a summary and 7 links. 4 of 5 links checked answered.' },
      { name: 'Content-Signal', text: 'Says yes to search, no to AI training.' },
      { name: 'TDMRep header', text: 'Reserves text and data mining rights.' },
    ]);
    expect(describeSignals({ llms: 'absent', llmsStatus: 200 })[0].text).toContain('such as a web page');
  });
});
