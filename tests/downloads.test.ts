import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import crawlers from '../data/crawlers.json';
import { checkFile } from '../src/advice/check-file.ts';
import { bibtex, plainCitation } from '../src/downloads/citation.ts';
import { percentage } from '../src/downloads/figure-data.ts';
import { figureFiles } from '../src/downloads/figure.ts';
import { exhibitsOf, sectionOf } from '../src/figures/report.ts';
import { parseLlms } from '../src/signals/llms.ts';
import { folder, root } from './support/census.ts';
import { downloadsOf, frictionlessErrors, importFiles, load, rowsOf, run } from './support/downloads.ts';

const OPEN = 'User-agent: *\nDisallow: /private\n';
const BLOCKS = 'User-agent: GPTBot\nDisallow: /\n';
const MOSTLY = `${BLOCKS}Allow: /shop\n`;
const JANUARY = 'data/demo/2026-01-01/';
const ZIP = 'ai-crawler-census-demo-2026-01-01.zip';
const ABOUT = {
  title: 'Q&A <b>sites</b> ]]> 100%',
  collector: 'Zoë {O_Neil}',
  source: 'https://archive.example/files',
  list: { name: 'Tranco list AB12', trancoId: 'AB12' },
};

const data = folder();
let files;
const text = (path) => files[path].toString();
const json = (path, from = files) => JSON.parse(from[path]);
const namesIn = (prefix, from = files) =>
  Object.keys(from).flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));

/** A copy of the data, for a test that changes it. */
function copy(extra = {}) {
  const dir = folder(extra);
  cpSync(data, dir, { recursive: true });
  return dir;
}

function unpacked(zip) {
  const members = Object.entries(unzipSync(zip)).map(([path, bytes]) => [path.replace(/^[^/]+\//, ''), bytes]);
  return Object.fromEntries(members.map(([path, bytes]) => [path, Buffer.from(bytes)]));
}

beforeAll(async () => {
  const about = join(folder({ 'about.json': JSON.stringify(ABOUT) }), 'about.json');
  const january = {
    'a.example': BLOCKS,
    'b.example': BLOCKS,
    'c.example': OPEN,
    'd.example': null,
    'e.example': MOSTLY,
  };
  const february = {
    'a.example': MOSTLY,
    'b.example': null,
    'c.example': BLOCKS,
    'd.example': BLOCKS,
    'e.example': MOSTLY,
  };
  await importFiles(data, '2026-01-01', january, '--about', about);
  await importFiles(data, '2026-02-01', february, '--pulse');
  files = downloadsOf(data);
});

describe('an edition’s tables', () => {
  test('crawlers.csv has each count beside its bases', () => {
    const rows = rowsOf(files[`${JANUARY}crawlers.csv`]);
    expect(rows).toHaveLength(29);
    expect(rows[0]).toEqual({
      ...{ crawler: 'GPTBot', operator: 'OpenAI', purpose: 'training', retired: '0' },
      ...{ sites_read: '4', panel_domains: '5', files_read: '4', sites_with_ai_rules: '3' },
      ...{ blocked_by_name: '2', mostly_by_name: '1', partly_by_name: '0', named: '3', allowed_by_name: '0' },
      ...{ not_named: '1', blocked_any_rule: '2', mostly_any_rule: '1', home_closed: '3', pages_closed: '3' },
    });
    expect(rows.at(-1)).toMatchObject({ crawler: '*', named: '1', operator: '', purpose: '' });
  });

  test('domains.csv gives a domain that was not read no count', () => {
    expect(text(`${JANUARY}domains.csv`).replace(/[\da-f]{64}/g, 'HASH')).toBe(
      `domain,rank,outcome,llms,ai_blocked_by_name,ai_mostly_by_name,status,host,sha256
a.example,1,file,not-asked,1,0,200,,HASH
b.example,2,file,not-asked,1,0,200,,HASH
c.example,3,file,not-asked,0,0,200,,HASH
d.example,4,not-recorded,not-asked,,,,,
e.example,5,file,not-asked,0,1,200,,HASH
`,
    );
  });

  test('readings.csv has a row for each site read and crawler', () => {
    const lines = text(`${JANUARY}readings.csv`).trimEnd().split('\n');
    expect(lines).toHaveLength(1 + 4 * 29);
    expect(lines.filter((line) => /^domain|GPTBot|^[ac].*\*/.test(line))).toEqual([
      'domain,crawler,group,access,home_closed,pages_closed,path_rules,llms_closed,less_than_googlebot,line',
      'a.example,GPTBot,named,blocked,1,4,1,1,0,2',
      'a.example,*,none,open,0,0,0,0,0,',
      'b.example,GPTBot,named,blocked,1,4,1,1,0,2',
      'c.example,GPTBot,catch-all,open,0,0,1,0,0,',
      'c.example,*,catch-all,open,0,0,1,0,0,',
      'e.example,GPTBot,named,mostly,1,4,1,1,0,2',
    ]);
    expect(json(`${JANUARY}domains.json`)[4].readings.GPTBot).toMatchObject({ access: 'mostly', agentLine: 1 });
  });

  test('a pulse publishes two files', () =>
    expect(namesIn('data/demo/2026-02-01/')).toEqual(['crawlers.csv', 'domains.csv']));

  test('stats.json has every figure, and each number with its base', () => {
    const stats = json(`${JANUARY}stats.json`);
    const half = { count: 2, percent: 50, interval: [15, 85] };
    expect(stats.bases).toEqual({ read: 4, panel: 5, 'ai-rules': 3, files: 4, asked: 0 });
    expect(stats.crawlers.GPTBot.blocked_by_name).toEqual({ ...half, base: 4 });
    expect(stats.llms.file).toEqual({ count: 0, base: 0, percent: null, interval: null });
    const { rows, views, facts } = stats.figures['block-rates'];
    expect(rows).toHaveLength(29);
    expect(rows[0]).toMatchObject({ label: 'GPTBot', base: 4, drawn: true, values: { blocked_by_name: half } });
    expect(rows.find(({ label }) => label === 'CCBot').drawn).toBe(false);
    expect(views.map((view) => view.rows[0].values.blocked_by_name.percent)).toEqual([40, 66.7]);
    expect(facts[0]).toMatchObject({ ...half, base: 4 });
    const ids = load(data).panels[0].reports[0].sections.map(({ id }) => id);
    expect(Object.keys({ ...stats.figures, ...stats.notMeasured }).sort()).toEqual(ids.sort());
  });
});

describe('a figure’s files', () => {
  const filesOf = (dir, id) => {
    const census = load(dir);
    return figureFiles(census, sectionOf(census.panels[0].reports[0], id).exhibit, 'charts/demo/latest/');
  };

  test('hold its table, and cite its own edition from anywhere', () => {
    const [table, whole] = filesOf(data, 'block-rates');
    expect([table.path, whole.path]).toEqual(['csv', 'json'].map((type) => `charts/demo/latest/block-rates.${type}`));
    expect(table.content).toMatch(
      /^crawler,purpose,note,base,blocked_by_name,blocked_by_name_percent,blocked_by_name_low,/,
    );
    expect(table.content).toContain('\nGPTBot,AI training,OpenAI,4,2,50,15,85,1,25,4.6,69.9,');
    expect(JSON.parse(whole.content).url).toBe('https://census.example/sub/reports/demo/2026-01-01/#block-rates');
  });

  test('never repeat a column’s name, in any shipped figure', () => {
    const census = load(join(root, 'data'));
    const exhibits = census.panels.flatMap(({ reports }) => exhibitsOf(reports.at(-1).sections));
    expect(exhibits.length).toBeGreaterThan(40);
    for (const exhibit of exhibits) {
      const names = /.*/.exec(figureFiles(census, exhibit, '')[0].content)[0].split(',');
      expect([...new Set(names)]).toEqual(names);
    }
  });

  test('open in a spreadsheet as text, accents included', async () => {
    const own = [{ token: 'GPTBot', operator: '=Café(1,2)', purpose: 'training' }, ...crawlers.slice(1)];
    const dir = folder({ 'crawlers.json': JSON.stringify(own) });
    await importFiles(dir, '2026-01-01', { 'a.example': BLOCKS });
    expect(filesOf(dir, 'block-rates')[0].content).toMatch(/^\uFEFFcrawler,.*\nGPTBot,AI training,"'=Café\(1,2\)",1,/);
    expect(rowsOf(downloadsOf(dir)[`${JANUARY}crawlers.csv`])[0].operator).toBe("'=Café(1,2)");
  });

  test('round as the pages do, and never to none or all', () =>
    expect([123 / 802, 0, 1, 1 / 10_000, 9999 / 10_000].map(percentage)).toEqual([15.3, 0, 100, 0.01, 99.99]));
});

describe('a panel’s history', () => {
  test('series.csv has every date, pulses too', () =>
    expect(rowsOf(files['data/demo/series.csv']).filter(({ crawler }) => crawler === 'GPTBot')).toMatchObject([
      { date: '2026-01-01', sites_read: '4', blocked_by_name: '2', mostly_by_name: '1', not_named: '1' },
      { date: '2026-02-01', sites_read: '4', blocked_by_name: '2', mostly_by_name: '2', not_named: '0' },
    ]));

  test('changes.csv has only the sites read on both dates', () =>
    expect(text('data/demo/changes.csv').match(/^date.*|.*GPTBot.*/gm)).toEqual([
      'date,domain,crawler,group_before,access_before,group_after,access_after,kind,cause,date_before',
      '2026-02-01,a.example,GPTBot,named,blocked,named,mostly,exceptions-added,site,2026-01-01',
      '2026-02-01,c.example,GPTBot,catch-all,open,named,blocked,started,site,2026-01-01',
    ]));

  test('a site that opts out loses its change rows, and earlier downloads stay as they were', async () => {
    const dir = copy();
    await importFiles(dir, '2026-03-01', {
      'a.example': 'User-agent: CrawlerCensusBot\nDisallow: /\n',
      'c.example': OPEN,
    });
    const after = downloadsOf(dir);
    expect(new Set(rowsOf(after['data/demo/changes.csv']).map(({ domain }) => domain))).toEqual(new Set(['c.example']));
    expect(rowsOf(after['data/demo/2026-03-01/domains.csv'])).toMatchObject([{ domain: 'c.example' }]);
    for (const name of namesIn(JANUARY)) expect(String(after[JANUARY + name]), name).toBe(text(JANUARY + name));
    expect(json('data/demo/2026-03-01/stats.json', after)).toMatchObject({
      outcomes: { 'opted-out': { count: 1, base: 2 } },
      change: { since: '2026-02-01', readOnBothDates: 1, byCause: { site: { stopped: { count: 1, base: 1 } } } },
    });
  });

  test('the feed is dated by its editions, keeps text as text, and keeps its ids when the site moves', () => {
    const feed = text('feed.xml');
    expect(feed.match(/(?<=<updated>).{10}/g)).toEqual(['2026-02-01', '2026-02-01', '2026-01-01']);
    expect(feed).toContain('Report: Q&#38;A &#60;b&#62;sites&#60;/b&#62; ]]&#62; 100%, 1 January 2026');
    expect(feed).toContain('2 of 4 sites read (50.0%)');
    const ids = (xml) => String(xml).match(/urn:uuid:[\da-f-]{36}/g);
    expect(new Set(ids(feed)).size).toBe(3);
    expect(ids(downloadsOf(data, 'https://moved.example/')['feed.xml'])).toEqual(ids(feed));
  });
});

test('a correction keeps the earlier files, which point forward', async () => {
  const dir = copy({ 'site.json': '{"dois": {"demo/2026-01-01": "10.5072/test.2"}}' });
  const added = { token: 'NewBot', operator: 'Example', purpose: 'search' };
  writeFileSync(join(dir, 'crawlers.json'), JSON.stringify([...crawlers, added]));
  for (const date of ['2026-01-01', '2026-02-01']) {
    await run('measure', '--panel', 'demo', '--date', date, '--revise', 'NewBot <i>was</i> missing', '--data', dir);
  }
  const after = downloadsOf(dir);
  expect(rowsOf(after[`${JANUARY}crawlers.csv`])).toHaveLength(30);
  expect(namesIn(`${JANUARY}r1/`, after)).toEqual(namesIn(JANUARY));
  expect(namesIn('data/demo/2026-02-01/r1/', after)).toEqual(['crawlers.csv', 'domains.csv']);
  const old = json(`${JANUARY}r1/datapackage.json`, after);
  expect(old.resources).toEqual(json(`${JANUARY}datapackage.json`).resources);
  expect(old).toMatchObject({
    id: `https://census.example/sub/${JANUARY}r1/`,
    supersededBy: `https://census.example/sub/${JANUARY}`,
  });
  expect(json(`${JANUARY}datapackage.json`, after).id).toBe('https://doi.org/10.5072/test.2');
  expect(String(after[`${JANUARY}r1/README.md`])).toContain('**This revision was replaced.** Use revision 2');
  expect(String(after['feed.xml']).match(/\[(Correction|Report|Pulse):/g)).toHaveLength(4);
  expect(String(after['feed.xml'])).toMatch(/NewBot &#60;i&#62;was&#60;\/i&#62; missing.*We began to measure NewBot/);
});

describe('the dataset', () => {
  test('the ZIP holds every other file, and the package their sizes and checksums', () => {
    const members = unpacked(files[JANUARY + ZIP]);
    expect(members).toEqual(
      Object.fromEntries(
        namesIn(JANUARY)
          .slice(0, -1)
          .map((name) => [name, files[JANUARY + name]]),
      ),
    );
    const { resources } = JSON.parse(members['datapackage.json']);
    expect(resources.map(({ path, bytes, hash }) => [path, bytes, hash])).toEqual(
      ['crawlers.csv', 'domains.csv', 'readings.csv', 'domains.json', 'stats.json', 'methodology.json'].map((name) => [
        name,
        members[name].length,
        `sha256:${hash('sha256', members[name])}`,
      ]),
    );
    expect(resources).toEqual(
      json(`${JANUARY}datapackage.json`, downloadsOf(data, 'https://moved.example/')).resources,
    );
  });

  test('frictionless accepts it with its citations, and refuses a changed value', async (context) => {
    const dir = copy({ 'cited.csv': 'engine,url\nChatGPT,https://a.example/x\nChatGPT,https://z.example/\n' });
    await run('citations', join(dir, 'cited.csv'), '--panel', 'demo', '--date', '2026-01-01', '--data', dir);
    const members = unpacked(downloadsOf(dir)[JANUARY + ZIP]);
    expect(members['citations/pages.csv']).toEqual(readFileSync(join(dir, 'citations/demo/2026-01-01/r1/pages.csv')));
    expect(JSON.parse(members['citations/summary.json']).engines).toMatchObject([{ engine: 'ChatGPT', pages: 2 }]);
    expect(frictionlessErrors(folder(members), context)).toEqual([]);
    const changed = { ...members, 'readings.csv': String(members['readings.csv']).replace('mostly', 'nearly') };
    expect(frictionlessErrors(folder(changed), context)).toEqual(['constraint-error', 'hash-count']);
  });

  test('its bytes are the same in any time zone and locale', () => {
    const script = `
      const { downloadFiles } = await import('./src/downloads/index.ts');
      const { loadCensus } = await import('./src/figures/load.ts');
      for (const { path, content } of downloadFiles(loadCensus(process.argv[1], { url: 'https://census.example/sub/' })))
        console.log(path, require('node:crypto').hash('sha256', content));`;
    const env = { TZ: 'America/Adak', LC_ALL: 'tr_TR.UTF-8' };
    const printed = execFileSync(process.execPath, ['-e', `(async () => {${script}})()`, data], { cwd: root, env });
    const hashes = Object.entries(files).map(([path, bytes]) => `${path} ${hash('sha256', bytes)}`);
    expect(String(printed).trimEnd().split('\n')).toEqual(hashes);
  });

  test('a citation credits the list and the collector, and invents no DOI', () => {
    const census = load(data);
    const [edition] = census.panels[0].editions;
    expect(plainCitation(census, edition)).toBe(
      'AI Crawler Census (2026). AI Crawler Census: Q&A <b>sites</b> ]]> 100%, 1 January 2026 (revision 1) [Data set]. ' +
        'List of domains: Tranco list AB12 (https://tranco-list.eu/list/AB12/). ' +
        'Files collected by Zoë {O_Neil} (https://archive.example/files). ' +
        'On Tranco, see Le Pochat et al. (2019), “Tranco: A Research-Oriented Top Sites Ranking Hardened Against Manipulation” (https://doi.org/10.14722/ndss.2019.23386). ' +
        `https://census.example/sub/${JANUARY}`,
    );
    const entry = bibtex(census, edition);
    expect(entry).toContain(String.raw`Q\&A \textless{}b\textgreater{}sites`);
    expect(entry).toContain(String.raw`Zoë \textbraceleft{}O\_Neil\textbraceright{}`);
    expect(entry).not.toContain('doi =');
    const cff = parseYaml(text(`${JANUARY}CITATION.cff`));
    expect(cff).toMatchObject({ type: 'dataset', references: [{ authors: [{ name: ABOUT.collector }] }] });
    expect(cff).not.toHaveProperty('doi');
    expect(json(`${JANUARY}zenodo.json`)).toMatchObject({ license: 'cc-by-4.0', publication_date: '2026-01-01' });
  });

  test('a configured publisher and DOI appear in each citation', () => {
    const settings = { publisher: 'Example Lab', dois: { 'demo/2026-01-01': 'doi:10.5072/test.1' } };
    const own = downloadsOf(copy({ 'site.json': JSON.stringify(settings) }));
    for (const name of ['CITATION.cff', 'citation.bib', 'README.md', 'LICENSE.txt', 'datapackage.json']) {
      expect(String(own[JANUARY + name]), name).toContain('10.5072/test.1');
      expect(String(own[JANUARY + name]), name).toContain('Example Lab');
    }
  });
});

test('our own robots.txt and llms.txt pass our own checks', () => {
  const checked = checkFile(files['robots.txt'], crawlers);
  expect(checked).toMatchObject({ outcome: 'file', mistakes: [], readings: { '*': { access: 'open' } } });
  expect(parseLlms(files['llms.txt'])).toMatchObject({
    verdict: 'file',
    file: { summary: true, sections: 3, links: 5 },
  });
});
