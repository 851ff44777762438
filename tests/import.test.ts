import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { domainHash, listEditions, loadEdition } from '../src/editions/store.ts';
import { snapshotPath } from '../src/snapshots/place.ts';
import { census, folder } from './support/census.ts';
import { BLOCKS_GPTBOT, response, snapshot, visit } from './support/warc.ts';

const DATE = '2026-01-05';
const EDITION = ['--panel', 'demo', '--date', DATE];
const SAVED = { 'in/a.example.txt': BLOCKS_GPTBOT, 'in/b.example.txt': '' };
const load = (cwd, revision) => loadEdition(join(cwd, 'data'), 'demo', DATE, revision);
const stored = (cwd, name) => join(cwd, 'data/editions/demo', DATE, 'r1', name);
const edit = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));

async function imported(files = SAVED, args = []) {
  const cwd = folder(files);
  const result = await census(['import', 'in', ...EDITION, ...args], { cwd });
  expect(result.code, result.stderr).toBe(0);
  return { cwd, ...result };
}

describe('census import', () => {
  it('reads both layouts, responses.csv, a list and an about file, and says what it left out', async () => {
    const { cwd, stdout, stderr } = await imported(
      {
        'in/A.example.TXT': BLOCKS_GPTBOT,
        'in/b.example/robots.txt': '',
        'in/b.example/llms.txt': '# B',
        'in/out.example.txt': 'User-agent: CrawlerCensusBot\nDisallow: / # private words',
        'in/unlisted.example.txt': '',
        'in/notes.txt': '',
        'in/._a.example.txt': '',
        'in/responses.csv':
          '\ufeffMy log\r\nFinal URL;Status;File;Domain\r\nhttps://www.b.example/robots.txt?a,b;200.0;robots.txt;b.example\r\n' +
          ';404 Not Found;/robots.txt;C.example\r\n;;robots.txt;d.example\r\n;200;robots.txt;e.example\r\n;Timeout;robots.txt;f.example\r\n',
        'list.csv':
          '2,a.example\n1,b.example\n3,c.example\n4,d.example\n5,e.example\n6,f.example\n7,out.example\n8,no_good.example',
        'about.json': Buffer.from('\ufeff{"title":"Démo","limits":"Small."}', 'utf16le'),
      },
      ['--list', 'list.csv', '--about', 'about.json'],
    );
    const edition = load(cwd);
    expect(edition.rows.map(({ domain, outcome, llms, host }) => [domain, outcome, llms, host])).toEqual([
      ['b.example', 'file', 'file', 'www.b.example'],
      ['a.example', 'file', 'not-asked', undefined],
      ['c.example', 'no-file', 'not-asked', undefined],
      ['d.example', 'not-recorded', 'not-asked', undefined],
      ['e.example', 'not-recorded', 'not-asked', undefined],
      ['f.example', 'timeout', 'not-asked', undefined],
    ]);
    expect(edition).toMatchObject({
      optedOut: [domainHash('out.example')],
      about: { title: 'Démo', limits: ['Small.'], list: { invalid: 1 } },
    });
    expect(gunzipSync(readFileSync(snapshotPath(join(cwd, 'data'), 'demo', DATE))).includes('private words')).toBe(
      false,
    );
    expect(readFileSync(join(cwd, 'data/snapshots/.gitignore'), 'utf8')).toBe('*\n');
    expect(stdout).toContain('demo, 2026-01-05: read 3 of 7 domains.');
    expect(stderr.match(/^Left out.*/gm)).toEqual([
      'Left out list.csv, line 8: "no_good.example" is not a domain name.',
      'Left out "notes.txt": "notes" is not a domain name.',
      'Left out 1 saved domain that the list does not name, such as unlisted.example.',
    ]);
    expect((await census(['verify'], { cwd })).code).toBe(0);
  });

  it('takes the doubled endings that Windows hides, and counts the files that it does not know', async () => {
    const { cwd, stderr } = await imported({
      'in/a.example.txt.txt': '',
      'in/b.example/robots.txt.txt': '',
      'in/c.example.txt': 'Forbidden',
      'in/responses.csv.txt': 'c.example,robots.txt,403,',
      'in/d.example/robots (1).txt': '',
      'in/e.example': '',
    });
    expect(load(cwd).rows.map(({ domain, outcome }) => `${domain} ${outcome}`)).toEqual([
      'a.example file',
      'b.example file',
      'c.example refused',
    ]);
    expect(stderr).toContain('Left out 2 files under other names, such as "d.example/robots (1).txt".');
  });

  it.each([
    ['2026-01-06', ['Small.']],
    ['2025-01-05', ['Small.', 'The responses were captured from 2026-01-05 to 2026-01-07, not all on this date.']],
  ])('states as a limit that a WARC is from other days than %s', async (date, limits) => {
    const captured = (domain, day) => response(`https://${domain}/robots.txt`, '404 No', '', { 'WARC-Date': day });
    const cwd = folder({
      warc: Buffer.concat([
        captured('a.example', '2026-01-07T01:00:00Z'),
        captured('b.example', '2026-01-05T01:00:00Z'),
      ]),
      about: '{"limits":"Small."}',
    });
    await census(['import', 'warc', '--panel', 'demo', '--date', date, '--about', 'about'], { cwd });
    expect(listEditions(join(cwd, 'data'))[0].about.limits).toEqual(limits);
  });

  it('makes a report first, then pulses under the same title, and overwrites neither', async () => {
    const { cwd } = await imported({ ...SAVED, about: '{"title":"Demo","collector":"Me"}' }, [
      '--pulse',
      '--about',
      'about',
    ]);
    await census(['import', 'in', '--panel', 'demo', '--date', '2026-02-05', '--pulse'], { cwd });
    expect(listEditions(join(cwd, 'data')).map(({ kind, about }) => [kind, about])).toEqual([
      ['report', { title: 'Demo', collector: 'Me' }],
      ['pulse', { title: 'Demo' }],
    ]);
    rmSync(join(cwd, 'in/b.example.txt'));
    expect((await census(['import', 'in', ...EDITION], { cwd })).stderr).toContain('never overwritten');
    expect((await census(['verify'], { cwd })).stdout).toContain('demo, 2026-01-05: agrees on 2 domains.');
  });

  it.each([
    [['nowhere', ...EDITION], {}, 'There is no file or folder at nowhere'],
    [['x', ...EDITION], { 'x/readme.md': '' }, 'holds no <domain>.txt'],
    [['x', ...EDITION], { x: 'a.example\n' }, 'is not a WARC file'],
    [['x', ...EDITION], { x: readFileSync(snapshot([visit('a.example')])).subarray(0, -30) }, 'is cut short'],
    [['in', '--panel', '../up', '--date', DATE], {}, 'cannot be a panel id'],
    [['in', '--panel', 'demo', '--date', '2026-02-30'], {}, 'is not a date'],
    [['in', '--panel', 'demo', '--date', '2206-01-05'], {}, 'is in the future'],
    [['in', ...EDITION, '--list', 'x'], { x: 'other.example' }, 'Nothing was saved for any domain'],
    [['in', ...EDITION, '--about', 'x'], { x: '{\n"title":"A",\n}' }, 'not valid JSON at line 3'],
    [['in', ...EDITION, '--about', 'x'], { x: '{"titel":"A"}' }, 'remove or respell "titel"'],
    [['in', ...EDITION, '--about', 'x'], { x: '{"source":"javascript:alert(1)"}' }, 'source: give a link'],
    [['in', ...EDITION, '--about', 'x'], { x: '{"title":"Łódź 調査"}' }, 'fonts cannot draw "調査"'],
    [['in', ...EDITION], { 'in/responses.csv': 'a.example,robots.txt,fine,' }, 'line 1: "fine" is not an HTTP status'],
  ])('refuses %j in one line, and writes nothing (%#)', async (args, files, message) => {
    const cwd = folder({ ...SAVED, ...files });
    const { code, stderr } = await census(['import', ...args], { cwd });
    expect(stderr).toContain(message);
    expect([code, stderr.split('\n').length, existsSync(join(cwd, 'data'))]).toEqual([1, 2, false]);
  });

  it('does not replace a crawl that never became an edition, but will measure it', async () => {
    const cwd = folder(SAVED);
    const path = snapshotPath(join(cwd, 'data'), 'demo', DATE);
    cpSync(snapshot([visit('c.example')], { about: { crawl: { userAgent: 'x', timeoutSeconds: 10 } } }), path);
    expect((await census(['import', 'in', ...EDITION], { cwd })).stderr).toContain('holds a crawl');
    await census(['import', path, ...EDITION], { cwd });
    expect(load(cwd).rows.map(({ domain }) => domain)).toEqual(['c.example']);
  });
});

describe('census verify', () => {
  it('fails when there is no snapshot', async () => {
    expect(await census(['verify'], { cwd: folder() })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('nothing was verified'),
    });
  });

  it('names each domain that differs, and ignores advice', async () => {
    const { cwd } = await imported({ ...SAVED, 'in/c.example.txt': '', 'in/d.example.txt': '' });
    const rows = stored(cwd, 'domains-1.jsonl');
    edit(rows, 'nb4', 'no4');
    edit(rows, '"b.example"', '"z.example"');
    edit(rows, '"c.example"', '"c.example","mistakes":[]');
    const { code, stdout } = await census(['verify'], { cwd });
    expect([code, stdout]).toEqual([
      1,
      'demo, 2026-01-05: differs on 3 domains.\n  a.example: differs in readings\n  z.example: not in the snapshot\n  b.example: not in the edition\n',
    ]);
  });
});

describe('census measure --revise', () => {
  it('adds a revision by today’s crawlers, and keeps the first', async () => {
    const { cwd } = await imported({ ...SAVED, 'in/c.example.txt': 'User-agent: NewBot\nDisallow: /' });
    const first = load(cwd);
    writeFileSync(join(cwd, 'data/crawlers.json'), '\ufeff[{"token":"NewBot","operator":"New","purpose":"training"}]');
    expect((await census(['verify'], { cwd })).code).toBe(0);
    const { stdout } = await census(['measure', ...EDITION, '--revise', 'Adds NewBot.'], { cwd });
    expect(stdout).toContain('Revision 2 differs from revision 1 on 2 domains.');
    expect(load(cwd)).toMatchObject({ revision: 2, corrections: [{ revision: 2, reason: 'Adds NewBot.' }] });
    expect(load(cwd).rows[2].readings.NewBot.access).toBe('blocked');
    expect(load(cwd, 1)).toEqual(first);
    expect((await census(['verify'], { cwd })).code).toBe(0);
  });

  it('corrects what --about said, and keeps the rest', async () => {
    const files = { ...SAVED, list: 'a.example', about: '{"title":"Dmeo","collector":"Me"}' };
    const { cwd } = await imported(files, ['--about', 'about', '--list', 'list']);
    writeFileSync(join(cwd, 'about'), '{"title":"Demo","list":{"name":"Register"}}');
    await census(['measure', ...EDITION, '--revise', 'The title was misspelt.', '--about', 'about'], { cwd });
    expect(load(cwd).about).toMatchObject({ title: 'Demo', collector: 'Me', list: { name: 'Register', invalid: 0 } });
    expect(load(cwd, 1).about.title).toBe('Dmeo');
  });

  it('needs a reason, an edition and its own snapshot', async () => {
    const { cwd } = await imported();
    const refusal = async (...args) =>
      (await census(['measure', ...EDITION, '--revise', 'Why.', ...args], { cwd })).stderr;
    expect(await refusal('--revise', ' ')).toContain('needs a public reason');
    expect(await refusal('--panel', 'other')).toContain('no edition of other');
    const path = snapshotPath(join(cwd, 'data'), 'demo', DATE);
    cpSync(snapshot([], { date: '2020-01-01' }), path);
    expect(await refusal()).toContain('is not the whole snapshot');
    rmSync(path);
    expect(await refusal()).toContain('not at hand');
    expect(load(cwd).revision).toBe(1);
  });
});

it.each([
  ['edition.json', '"format": 1', '"format": 2', /newer than this program/],
  ['edition.json', '{', '', /edition.json is damaged/],
  ['edition.json', '"rowCount": 2,', '', /edition.json is damaged/],
  ['edition.json', '"crawlers": [', '"crawlers": [null,', /edition.json is damaged/],
  ['edition.json', '"report"', '"Report"', /edition.json is damaged/],
  ['domains-1.jsonl', /.*\n/, '', /domains-1.jsonl is damaged/],
  ['domains-1.jsonl', 'b.example', '../b', /Line 2 of .* is damaged/],
])('a changed %s is refused (%#)', async (name, from, to, message) => {
  const { cwd } = await imported();
  edit(stored(cwd, name), from, to);
  expect(() => load(cwd)).toThrow(message);
});

describe('with enough domains for a second thread', () => {
  const source = folder(
    Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`s${at}.example.txt`, `${BLOCKS_GPTBOT}# ${at}`])),
  );
  const importOn = (date) => ['import', source, '--panel', 'demo', '--date', date];
  const staged = (cwd) =>
    ['editions', 'snapshots'].flatMap((kind) =>
      readdirSync(join(cwd, 'data', kind, 'demo')).filter((name) => name[0] === '.'),
    );

  it('two imports at once make one edition', async () => {
    const cwd = folder();
    const results = await Promise.all([census(importOn(DATE), { cwd }), census(importOn(DATE), { cwd })]);
    expect(results.map(({ code }) => code).sort()).toEqual([0, 1]);
    expect(results.find(({ code }) => code).stderr).toMatch(/Another command is writing|never overwritten/);
    expect((await census(['verify'], { cwd })).stdout).toContain('agrees on 1,500 domains');
    expect(staged(cwd)).toEqual([]);
  });

  /** Signals a command this long after it takes its lock. */
  async function interrupt(cwd, args, signal, delay) {
    const run = census(args, { cwd });
    const editions = join(cwd, 'data/editions/demo');
    const locked = () =>
      existsSync(editions) && readdirSync(editions).some((name) => name.endsWith(`-${run.child.pid}`));
    while (!locked() && run.child.exitCode === null) await sleep(2);
    await sleep(delay);
    run.child.kill(signal);
    return run;
  }

  it('a kill at a random moment leaves every edition whole, and the next run tidies up', async () => {
    const cwd = folder();
    const revise = ['measure', ...EDITION, '--revise', 'Again.'];
    const start = performance.now();
    await census(importOn(DATE), { cwd });
    const whole = performance.now() - start;
    const { rows } = load(cwd);
    // Each moment is a percentage of a whole run, so that they spread over it on any machine.
    const moment = fc.noBias(fc.nat(100));
    const moments = await fc.sample(fc.tuple(moment, moment), { seed: 9309, numRuns: 6 });
    for (const [round, [first, second]] of moments.entries()) {
      await Promise.all([
        interrupt(cwd, revise, 'SIGKILL', (whole * first) / 100),
        interrupt(cwd, importOn(`2026-02-0${round + 1}`), 'SIGKILL', (whole * second) / 100),
      ]);
      for (const { date, revisions } of listEditions(join(cwd, 'data'))) {
        for (const { revision } of revisions)
          expect(loadEdition(join(cwd, 'data'), 'demo', date, revision).rows).toEqual(rows);
      }
    }
    await census(revise, { cwd });
    for (const round of moments.keys()) await census(importOn(`2026-02-0${round + 1}`), { cwd });
    expect((await census(['verify'], { cwd })).stdout).toContain('Verified 7 editions.');
    expect(staged(cwd)).toEqual([]);
  });

  it('Ctrl-C leaves nothing behind', async () => {
    const cwd = folder();
    expect((await interrupt(cwd, importOn(DATE), 'SIGINT', 0)).code).toBe(130);
    expect(readdirSync(cwd)).toEqual([]);
  });
});
