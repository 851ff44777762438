import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { open, shippedSite, violations } from '../support/browser.ts';
import { PAGES } from '../support/pages.ts';

const { url, dir } = shippedSite();

test('under a sub-path, every internal link, image, snippet and anchor leads somewhere', () => {
  const files = readdirSync(dir, { recursive: true }).filter((path) =>
    /\.(html|xml|css)$|^(llms|robots)\.txt$/.test(path),
  );
  const ids = new Map();
  const idsOf = (file) => {
    if (!ids.has(file))
      ids.set(
        file,
        [...readFileSync(file, 'utf8').matchAll(/\sid="([^"]*)"/g)].map((match) => match[1]),
      );
    return ids.get(file);
  };
  const { origin } = new URL(url);
  const faults = new Set();
  const seen = new Set();
  for (const path of files) {
    const text = readFileSync(join(dir, path), 'utf8');
    const attributes = [...text.matchAll(/\s(?:href|src|action)="([^"]*)"|url\((\/[^)]*)\)/g)].map(
      (match) => match[1] ?? match[2],
    );
    const written = [...text.matchAll(/http:\/\/127\.0\.0\.1:\d+[\w./#-]*[\w/]/g)].map((match) => match[0]);
    if (path.endsWith('.html') && new Set(idsOf(join(dir, path))).size < idsOf(join(dir, path)).length)
      faults.add(`${path} repeats an id`);
    for (const link of [...attributes, ...written]) {
      const target = new URL(link, url + path);
      if (target.origin !== origin || seen.has(target.href)) continue;
      seen.add(target.href);
      const file = join(
        dir,
        decodeURIComponent(target.pathname).slice('/sub/path/'.length),
        target.pathname.endsWith('/') ? 'index.html' : '',
      );
      const works =
        target.href.startsWith(url) && existsSync(file) && (!target.hash || idsOf(file).includes(target.hash.slice(1)));
      if (!works) faults.add(`${path}: ${link}`);
    }
  }
  expect([...faults].slice(0, 20)).toEqual([]);
  expect(seen.size).toBeGreaterThan(2000);
});

test.each([...PAGES, '404.html', 'charts/news/latest/block-rates.html'])(
  '/%s is accessible in light and dark, and reflows at 320 px',
  async (path) => {
    const page = await open(url + path);
    await page.evaluate(() => {
      for (const details of document.querySelectorAll('details')) Object.assign(details, { name: '', open: true });
    });
    expect(await violations(page)).toEqual([]);
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 320, height: 640 });
    expect(await violations(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  },
);
