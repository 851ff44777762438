import { CATCH_ALL } from '../readings/crawler.ts';
import { ACCESSES, GROUPS, type Reading, type Readings } from '../readings/reading.ts';
import type { Row } from './edition.ts';

/** One letter for each of {@link GROUPS}, {@link ACCESSES} and the four flags. docs/formats.md spells them out. */
const GROUP_LETTERS = 'nfcx';
const ACCESS_LETTERS = 'bmpo';
const CODE = /^([nfcx])([bmpo])([0-4])(h?)(r?)(l?)(g?):(\d*):(\d*)$/;

/** Rows repeat a few thousand readings between them, so each is decoded once and shared. */
const readings = new Map<string, Reading>();
const catchAllOnly = new Map<string, Readings>();

function encodeReading(reading: Reading): string {
  const verdict = GROUP_LETTERS[GROUPS.indexOf(reading.group)]! + ACCESS_LETTERS[ACCESSES.indexOf(reading.access)]!;
  const { homeClosed, pathRules, llmsClosed, lessThanGooglebot } = reading;
  const flags =
    (homeClosed ? 'h' : '') + (pathRules ? 'r' : '') + (llmsClosed ? 'l' : '') + (lessThanGooglebot ? 'g' : '');
  return `${verdict}${reading.pagesClosed}${flags}:${reading.line ?? ''}:${reading.agentLine ?? ''}`;
}

function decodeReading(code: string): Reading {
  let reading = readings.get(code);
  if (reading) return reading;
  const match = CODE.exec(code);
  if (!match) throw new SyntaxError('Not a reading');
  const [, group, access, pages, home, rules, llms, less, line, agentLine] = match;
  reading = Object.freeze({
    group: GROUPS[GROUP_LETTERS.indexOf(group!)]!,
    access: ACCESSES[ACCESS_LETTERS.indexOf(access!)]!,
    homeClosed: home !== '',
    pagesClosed: Number(pages),
    line: line ? Number(line) : null,
    agentLine: agentLine ? Number(agentLine) : null,
    pathRules: rules !== '',
    llmsClosed: llms !== '',
    lessThanGooglebot: less !== '',
  });
  readings.set(code, reading);
  return reading;
}

function decodeReadings(codes: Record<string, string>): Readings {
  const tokens = Object.keys(codes);
  const catchAll = codes[CATCH_ALL]!;
  const known = tokens.length === 1 && catchAllOnly.get(catchAll);
  if (known) return known;
  const decoded: Record<string, Reading> = { [CATCH_ALL]: decodeReading(catchAll) };
  for (const token of tokens) decoded[token] = decodeReading(codes[token]!);
  if (tokens.length === 1) catchAllOnly.set(catchAll, decoded as Readings);
  return decoded as Readings;
}

/** A row as one line of domains-N.jsonl. */
export function encodeRow(row: Row): string {
  if (!row.readings) return JSON.stringify(row);
  const codes: Record<string, string> = {};
  for (const token in row.readings) codes[token] = encodeReading(row.readings[token]!);
  return JSON.stringify({ ...row, readings: codes });
}

/** Throws a SyntaxError for a line that is not a row. Its readings are shared with other rows: do not change them. */
export function decodeRow(line: string): Row {
  const row = JSON.parse(line) as Row;
  if (row.readings) row.readings = decodeReadings(row.readings as unknown as Record<string, string>);
  return row;
}
