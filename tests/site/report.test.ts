import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { open, shippedSite } from '../support/browser.ts';
import { folder } from '../support/census.ts';
import { readCsv, readJson } from '../support/editions.ts';
import { serve } from '../support/serve.ts';

const { url, dir } = shippedSite();
const snippets = (page, id) => page.locator(`#${id} .take-away pre`).allTextContents();

test('the first screen gives the share, count, base and date', async () => {
  const page = await open(url, { viewport: { width: 360, height: 640 } });
  expect(await page.locator('h1').textContent()).toContain('In July 2024, 18.6% of sites we read');
  const sentence = page.locator('.hero [data-text]');
  expect(await sentence.textContent()).toMatch(/^On 14 July 2024, .* 149 of 802 sites read \(18\.6%\)/);
  const { y, height } = await sentence.boundingBox();
  expect(y + height).toBeLessThan(640);
});

test('the chart, the table, the alt text and the CSV agree, with scripts off', async () => {
  const page = await open(url, { javaScriptEnabled: false });
  const csv = readCsv(dir, 'charts/top-sites/2024-07-14/block-rates.csv');
  const cells = (selector) =>
    page
      .locator(selector)
      .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim().split(/\s+/))));
  const chart = await cells('#block-rates [data-view="0"] tr:has([scope=row])');
  const table = await cells('#block-rates .numbers tr:has([scope=row])');
  expect([chart.length, table.length, csv.length]).toEqual([16, 29, 29]);
  for (const { crawler, base, blocked_by_name: count, blocked_by_name_percent: percent } of csv) {
    const shown = `${Number(percent).toFixed(1)}%`;
    const row = table.find(([label]) => label[0] === crawler);
    expect([row[1][0], ...row[2].slice(0, 2)]).toEqual([base, count, shown]);
    const bar = chart.find(([label]) => label[0] === crawler);
    if (bar) expect(bar[1][0]).toBe(shown);
  }
  expect(csv[0]).toMatchObject({ crawler: 'GPTBot', base: '802', blocked_by_name: '123' });
  expect((await snippets(page, 'block-rates'))[0]).toMatch(/alt="[^"]*123 of 802 sites read \(15\.3%\) blocked GPTBot/);
  const widths = await page
    .locator('#block-rates [data-view="0"] .track .solid')
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  expect(widths[1] / widths[0]).toBeCloseTo(csv[1].blocked_by_name / 123, 2);

  await page.locator('#block-rates input').first().focus();
  await page.keyboard.press('ArrowRight');
  expect(await page.locator('#block-rates .view:visible td.number').first().textContent()).toBe('12.6%');
});

test('a sentence is copied in one click', async () => {
  const page = await open(url, { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByRole('button', { name: 'Copy this sentence' }).click();
  await page.getByText('Copied', { exact: true }).waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('149 of 802 sites read');
});

test('the snippets work on another origin, with scripts off, in a narrow column', async () => {
  const [image, frame] = await snippets(await open(url), 'block-rates');
  const squat = frame.replace(/style="[^"]*"/, 'style="width:200px;height:120px"');
  const paper = await serve(
    folder({ 'index.html': `<!doctype html><meta charset="utf-8"><body style="margin:0">${frame}${squat}${image}` }),
  );
  onTestFinished(paper.close);
  const page = await open(paper.url, { javaScriptEnabled: false, viewport: { width: 360, height: 1400 } });
  await page.waitForLoadState('networkidle');
  expect(await page.locator('img').evaluate((img) => [img.naturalWidth, img.width])).toEqual([1440, 360]);
  expect(page.frames()).toHaveLength(3);
  for (const embedded of page.frames().slice(1)) {
    const fit = await embedded.evaluate(() => {
      const { scrollHeight, scrollWidth } = document.documentElement;
      return [
        document.images[0].naturalWidth,
        scrollHeight <= innerHeight,
        scrollWidth <= innerWidth,
        document.scripts.length,
      ];
    });
    expect(fit).toEqual([720, true, true, 0]);
  }
});

test.each(['top-sites/2024-07-14', 'news/2026-06-15', 'uk-firms/2026-07-14'])(
  'every number in the findings of %s is in stats.json',
  async (edition) => {
    // Only stats.json's numbers count, not its copies of the sentences.
    const known = new Set();
    const keep = (key, value) => {
      if (typeof value !== 'number') return value;
      const points = Math.abs(value * 100).toFixed(1);
      for (const form of [String(value), value.toFixed(1), value.toFixed(3), ...(Math.abs(value) < 1 ? [points] : [])])
        known.add(form);
      return value;
    };
    JSON.stringify(readJson(dir, `data/${edition}/stats.json`), keep);
    for (const chapter of ['', 'studies/', 'rules/', 'signals/']) {
      const page = await open(`${url}reports/${edition}/${chapter}`);
      const words = await page.evaluate(() => {
        for (const element of document.querySelectorAll('.axis, .plot, .take-away, script')) element.remove();
        const walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
        let all = '';
        while (walker.nextNode()) all += ` ${walker.currentNode.data}`;
        return all;
      });
      const shares = [...words.matchAll(/(?<![<>\d.])(\d+\.\d)%/g)].map((match) => match[1]);
      const counts = [...words.matchAll(/(?<![\d.])(\d[\d,]*) of (\d[\d,]*\d|\d)/g)].flatMap((match) => match.slice(1));
      if (chapter === '') expect(shares.length).toBeGreaterThan(100);
      expect([...shares, ...counts].filter((number) => !known.has(number.replaceAll(',', '')))).toEqual([]);
    }
  },
);

test.each(['', 'reports/news/2026-06-15/'])(
  '/%s is at most 60 KB of gzipped HTML and CSS, and 15 KB of script',
  async (path) => {
    const page = await open(url + path);
    const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    const bytes = (type) =>
      loaded.filter((name) => name.endsWith(type)).map((name) => readFileSync(join(dir, name.slice(url.length))));
    const total = (files) => files.reduce((sum, file) => sum + file.length, 0);
    expect(
      total([readFileSync(join(dir, path, 'index.html')), ...bytes('.css')].map((file) => gzipSync(file))),
    ).toBeLessThan(60_000);
    expect(total(bytes('.js'))).toBeGreaterThan(0);
    expect(total(bytes('.js'))).toBeLessThan(15_000);
  },
);

test('each figure has its files, under latest too, and each report a card', () => {
  const size = (path) => [16, 20].map((at) => readFileSync(join(dir, path)).readUInt32BE(at));
  for (const id of Object.keys(readJson(dir, 'data/news/2026-06-15/stats.json').figures)) {
    const svg = readFileSync(join(dir, `charts/news/2026-06-15/${id}.svg`), 'utf8');
    const [, width, height] = /width="(\d+)" height="(\d+)"/.exec(svg);
    expect(size(`charts/news/2026-06-15/${id}.png`)).toEqual([width * 2, height * 2]);
    expect(svg).toMatch(/<title id="title">.+<\/title>.*CC BY 4\.0/);
    for (const type of ['svg', 'png', 'csv']) {
      const [pinned, latest] = ['2026-06-15', 'latest'].map((date) =>
        readFileSync(join(dir, `charts/news/${date}/${id}.${type}`)),
      );
      expect(latest.equals(pinned)).toBe(true);
    }
  }
  expect(size('charts/news/2026-06-15/card.png')).toEqual([1200, 630]);
});
