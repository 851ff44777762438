import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildSite, open, shippedSite, violations } from '../support/browser.ts';
import { folder } from '../support/census.ts';
import { addEdition, addStory, block, HOSTILE } from '../support/sites.ts';

let site;
beforeAll(async () => {
  const data = folder();
  await addStory(data);
  const list = ['news.example', ...Array.from({ length: 25_099 }, (_, index) => `site-${index + 2}.example`)];
  const files = { 'news.example': block('CCBot'), 'site-25100.example': block('GPTBot', `/${HOSTILE}`) };
  await addEdition(data, { panel: 'long', date: '2023-06-01', list, files, about: { title: 'Long' } });
  site = await buildSite(data);
});

const texts = async (page, selector) =>
  (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
const eventually = (value) => expect.poll(value, { timeout: 30_000 });
const here = (page) => page.url().slice(site.url.length);
const read = (path) => readFileSync(join(site.dir, path), 'utf8');

async function openTable(query, { url } = site) {
  const page = await open(`${url}sites/?${query}`);
  await page.waitForLoadState('networkidle');
  return page;
}

describe('a site’s page', () => {
  test('has a dated section for each panel, newest first, with the lines and the changes', async () => {
    const page = await open(`${site.url}sites/news.example/`);
    expect(await page.title()).toBe('news.example and AI crawlers, 1 March 2024 | AI Crawler Census');
    expect(await page.getAttribute('[rel=canonical]', 'href')).toBe(`${site.url}sites/news.example/`);
    expect(await page.textContent('.standfirst')).toBe(
      'On 1 March 2024, its robots.txt asked 2 of the 25 AI crawlers to stay out of the whole site.',
    );
    expect(await texts(page, 'h2')).toEqual(['As read on 1 March 2024', 'As read on 1 June 2023']);
    expect((await texts(page, '.site-verdict'))[0]).toBe(
      'Blocked Asked to stay out of the whole site. Decided by its own group. AI training GPTBot line 5, ClaudeBot line 8 4 User-agent: GPTBot 5 Disallow: / 7 User-agent: ClaudeBot 8 Disallow: /',
    );
    // It was not read on 1 February, so the change is dated from the reading before.
    expect(await texts(page, '.site-history > *')).toEqual([
      '1 Mar 2024 since 1 Jan 2024',
      'Started blocking: GPTBot, ClaudeBot.',
      'Changed path rules or naming: every crawler that the file does not name. Verdict: not blocked.',
      '1 Jan 2024',
      'First reading. Closed to no AI crawler.',
    ]);
  });

  test.each([
    [
      'refuses.example',
      'could not be read, so there is no verdict. The site refused the request (HTTP 403).',
      'Not read on 1 March 2024',
      [],
    ],
    ['flaky.example', 'A server error (HTTP 503).', 'As last read on 1 February 2024', ['Blocked', 'Not blocked']],
    ['nofile.example', 'it had no robots.txt', 'As read on 1 March 2024', ['Not blocked']],
    [
      'gone.example',
      'newest edition, of 1 March 2024, does not list it.',
      'As read on 1 January 2024',
      ['Blocked', 'Not blocked'],
    ],
  ])('of %s says what happened', async (domain, words, heading, verdicts) => {
    const page = await open(`${site.url}sites/look-up/?domain=${domain}`);
    await page.waitForSelector('h2');
    expect(await page.textContent('main')).toContain(words);
    expect(await texts(page, 'h2')).toEqual([heading]);
    expect(await texts(page, '.site-verdict h3')).toEqual(verdicts);
  });

  test.each(['sites/hostile.example/', 'sites/look-up/?domain=site-25100.example'])(
    'keeps text as text at %s',
    async (path) => {
      const page = await open(site.url + path);
      expect(await page.textContent('mark')).toContain(`Disallow: /${HOSTILE}`);
      expect(await page.locator('.site-page :is(script, img)').count()).toBe(0);
      expect(await page.textContent('main')).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
    },
  );

  test('is one of 15,000, each in the sitemap, and a site that opted out is nowhere', () => {
    const pages = readdirSync(join(site.dir, 'sites'), { withFileTypes: true }).filter(
      (entry) => entry.isDirectory() && entry.name.includes('.'),
    );
    expect(pages).toHaveLength(15_000);
    expect(read('sitemap-sites.xml').match(/<url>/g)).toHaveLength(15_001);
    expect(read('sitemap-index.xml')).toContain(`${site.url}sitemap-sites.xml`);
    expect(read('sitemap-0.xml')).not.toMatch(/shell|look-up/);
    for (const name of ['shell', 'leaver.example']) expect(existsSync(join(site.dir, 'sites', name))).toBe(false);
    const data = readdirSync(join(site.dir, 'sites/data')).map((name) => read(`sites/data/${name}`));
    expect(data.filter((text) => text.includes('leaver.example'))).toEqual([]);
  });
});

describe('the search box', () => {
  test.each([
    [' HTTPS://WWW.News.Example./story?id=1 ', 'sites/news.example/'],
    ['open.example', 'sites/www.open.example/'],
    ['Bücher.example', 'sites/xn--bcher-kva.example/'],
    ['www.site-25100.example', 'sites/look-up/?domain=site-25100.example'],
    ['gone.example', 'sites/look-up/?domain=gone.example'],
    ['https://elsewhere.example/a', 'check/?domain=elsewhere.example'],
    ['leaver.example', 'check/?domain=leaver.example'],
  ])('takes %s to %s', async (typed, path) => {
    const page = await open(`${site.url}builder/`);
    await page.fill('#find input', typed);
    await page.keyboard.press('Enter');
    await page.waitForURL(site.url + path);
    await eventually(() => page.innerText('main')).toContain(/[\w-]+\.example/.exec(path)[0]);
  });

  test('offers sites as one types, by keyboard alone', async () => {
    const page = await open(`${site.url}builder/`);
    while (!(await page.evaluate(() => document.activeElement.matches('#find input'))))
      await page.keyboard.press('Tab');
    await page.keyboard.type('N');
    await page.waitForSelector('[role=option]');
    expect(await texts(page, '[role=option]')).toEqual([
      'news.example',
      'nofile.example',
      'www.open.example',
      'xn--bcher-kva.example',
    ]);
    await page.keyboard.press('Escape');
    expect(await page.isVisible('[role=listbox]')).toBe(false);
    for (const key of ['ArrowDown', 'ArrowUp', 'ArrowUp', 'ArrowUp']) await page.keyboard.press(key);
    expect(await violations(page)).toEqual([]);
    await page.keyboard.press('Enter');
    await page.waitForURL(`${site.url}sites/nofile.example/`);
  });

  test('answers a name that is no domain, and keeps it as text', async () => {
    const page = await open(`${site.url}sites/look-up/?domain=flak`);
    await page.waitForSelector('#near a');
    expect(await texts(page, '#near a')).toEqual(['flaky.example']);
    await page.goto(`${site.url}sites/look-up/?domain=${encodeURIComponent(HOSTILE)}`);
    await eventually(() => page.textContent('#answer')).toContain(`“${HOSTILE}” is not a domain.`);
  });

  test('does not call a site unknown when its shard fails to load', async () => {
    const page = await open(`${site.url}builder/`);
    await page.route('**/shard-*', (route) => route.fulfill({ status: 503 }));
    await page.goto(`${site.url}sites/look-up/?domain=site-25100.example`);
    await eventually(() => page.textContent('#answer')).toContain('did not load');
  });

  test('leads to a site’s page without scripts', async () => {
    const page = await open(`${site.url}builder/`, { javaScriptEnabled: false });
    await page.fill('#find input', 'news.example');
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'N', exact: true }).click();
    await page.getByRole('link', { name: 'news.example' }).click();
    expect(await page.textContent('h1')).toBe('news.example');
  });

  test('answers a link to a site that has no page', async () => {
    const page = await open(`${site.url}builder/`);
    const missing = `${site.url}sites/site-25100.example/`;
    await page.route(missing, (route) =>
      route.fulfill({ status: 404, contentType: 'text/html', body: read('404.html') }),
    );
    await page.goto(missing);
    await page.getByRole('heading', { name: 'site-25100.example' }).waitFor();
  });
});

describe('the table of sites', () => {
  test.each([
    ['crawler=gptbot&verdict=blocked', ['news.example', 'shut.test']],
    ['crawler=GPTBot&verdict=closed&by=name', ['news.example', 'xn--bcher-kva.example']],
    ['verdict=mostly', ['xn--bcher-kva.example']],
    ['verdict=partly', ['hostile.example']],
    ['crawler=GPTBot&verdict=open', ['www.open.example', 'nofile.example', 'index.html']],
    ['crawler=*&verdict=blocked', ['shut.test']],
    ['verdict=unread', ['flaky.example', 'refuses.example']],
    ['rank=2', ['news.example', 'shut.test']],
    ['rank=8-10', ['nofile.example', 'index.html']],
    ['ending=.TEST', ['shut.test']],
    ['ending=est', []],
    ['q=FLAK&crawler=&verdict=', ['flaky.example']],
  ])('at %s', async (query, domains) => {
    const page = await openTable(`panel=story&${query}`);
    await eventually(() => texts(page, 'tbody th')).toEqual(domains);
    expect(await page.isVisible('#ignored')).toBe(false);
  });

  test('counts as the report does', async () => {
    const page = await openTable('panel=top-sites&verdict=blocked&by=name', shippedSite());
    expect(await page.textContent('#count')).toBe(
      'On 14 July 2024, in the “Top sites” panel, 149 of 802 sites read (18.6%) had “blocked” as their strictest verdict on an AI crawler that they name.',
    );
  });

  test('says which filters it cannot take', async () => {
    const page = await openTable('crawler=<b>Bot&rank=ten');
    expect(await page.textContent('#ignored')).toBe(
      'This table cannot filter by crawler “<b>Bot” or rank “ten”, so it leaves that out.',
    );
  });

  test('keeps its view in the address and saves it, by keyboard alone', async () => {
    const page = await openTable('');
    await page.focus('[name=panel]');
    for (const key of ['ArrowDown', 'Tab', 'ArrowDown', 'Tab', 'ArrowDown', 'Tab', 'Tab', 'Tab', 'Tab', 'Space']) {
      await page.keyboard.press(key);
    }
    await eventually(() => here(page)).toBe('sites/?panel=story&crawler=GPTBot&verdict=closed&by=name');
    await eventually(() => texts(page, 'tbody th')).toHaveLength(2);
    await page.keyboard.press('Tab');
    const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
    expect(download.suggestedFilename()).toBe('sites-story-2024-03-01-GPTBot-closed.csv');
    expect(readFileSync(await download.path(), 'utf8').split('\n')).toEqual([
      'panel,date,domain,rank,outcome,crawler,group,access',
      'story,2024-03-01,news.example,1,file,GPTBot,named,blocked',
      'story,2024-03-01,xn--bcher-kva.example,4,file,GPTBot,named,mostly',
      '',
    ]);
  });

  test('draws a long panel a part at a time, saves all of it, and links past the last page', async () => {
    const page = await openTable('panel=long');
    await page.press('#more', 'Enter');
    expect(await page.locator('tbody tr').count()).toBe(200);
    expect(await page.textContent(':focus')).toBe('site-101.example');
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
    const lines = readFileSync(await download.path(), 'utf8')
      .trimEnd()
      .split('\n');
    expect([lines.length, lines.at(-1)]).toEqual([25_101, 'long,2023-06-01,site-25100.example,25100,file,partly,1,1']);
    await page.fill('[name=q]', '25100');
    await page.getByRole('link', { name: 'site-25100.example' }).click();
    await page.getByRole('heading', { name: 'site-25100.example' }).waitFor();
  });
});

test.each(['light', 'dark'])('passes axe and fits 320 px, in %s', async (colorScheme) => {
  const page = await open(`${site.url}builder/`, { colorScheme, viewport: { width: 320, height: 700 } });
  for (const path of ['?panel=story', 'news.example/', 'hostile.example/', 'look-up/?domain=flak', 'by-letter/n/']) {
    await page.goto(`${site.url}sites/${path}`, { waitUntil: 'networkidle' });
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect({ path, width, faults: await violations(page) }).toEqual({ path, width: 320, faults: [] });
  }
});
