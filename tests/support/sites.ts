import { join } from 'node:path';
import { expect } from 'vitest';
import { census, folder } from './census.ts';

export const HOSTILE = '<script>document.title=1</script><img src=x onerror=document.title=1>$&{site:body}';
export const block = (token, path = '/') => `User-agent: ${token}\nDisallow: ${path}\n\n`;

/** Imports one edition. `files` holds each domain's robots.txt, and `list` the panel in rank order. */
export async function addEdition(data, { panel, date, list, files, statuses = {}, about = {}, pulse = false }) {
  const responses = Object.entries(statuses).map(([domain, status]) => `${domain},robots.txt,${status},\n`);
  const saved = folder({
    ...Object.fromEntries(Object.entries(files).map(([domain, text]) => [`${domain}.txt`, text])),
    ...(responses.length > 0 && { 'responses.csv': `domain,file,status,final_url\n${responses.join('')}` }),
  });
  const inputs = folder({
    'list.csv': list.map((domain, index) => `${index + 1},${domain}`).join('\n'),
    'about.json': JSON.stringify(about),
  });
  const options = ['--list', join(inputs, 'list.csv'), '--about', join(inputs, 'about.json'), '--data', data];
  const result = await census([
    'import',
    saved,
    '--panel',
    panel,
    '--date',
    date,
    ...options,
    ...(pulse ? ['--pulse'] : []),
  ]);
  expect(result).toMatchObject({ code: 0 });
}

/** Three dates of a small panel, with a site for each thing that can happen to one. */
export async function addStory(data) {
  const about = { title: `Story ${HOSTILE}`, collector: HOSTILE, source: 'https://archive.example/files?a="b"' };
  const list = [
    'news.example',
    'shut.test',
    'www.open.example',
    'xn--bcher-kva.example',
    'hostile.example',
    'flaky.example',
    'refuses.example',
    'nofile.example',
    'leaver.example',
    'index.html',
  ];
  const steady = {
    'shut.test': block('*'),
    'www.open.example': block('*', '/cart'),
    'xn--bcher-kva.example': `${block('GPTBot')}Allow: /shop\n`,
    'hostile.example': `Disallow: =cmd|' /C calc'!A0\n${block('GPTBot', `/${HOSTILE}\u202e\u001b[2J`)}`,
    'index.html': '',
  };
  const dates = [
    [
      '2024-01-01',
      [...list, 'gone.example'],
      { 'news.example': '', 'flaky.example': block('CCBot'), 'leaver.example': '', 'gone.example': block('GPTBot') },
    ],
    ['2024-02-01', list, { 'flaky.example': block('CCBot'), 'leaver.example': block('GPTBot') }],
    [
      '2024-03-01',
      list,
      {
        'news.example': block('*', '/cart') + block('GPTBot') + block('ClaudeBot'),
        'leaver.example': block('CrawlerCensusBot'),
      },
    ],
  ];
  for (const [index, [date, members, files]] of dates.entries()) {
    const statuses = { 'refuses.example': 403, 'nofile.example': 404, ...(index === 2 && { 'flaky.example': 503 }) };
    await addEdition(data, {
      panel: 'story',
      date,
      list: members,
      files: { ...steady, ...files },
      statuses,
      about,
      pulse: index > 0,
    });
  }
}
