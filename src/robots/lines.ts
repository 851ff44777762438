import { afterByteOrderMark, CR, HASH, isBlank, LF } from './bytes.ts';
import type { Rule } from './rule.ts';

/** Google keeps this much of a line. */
const MAX_LINE_BYTES = 16_663;
const COLON = 58;

export const BLANK = 0;
export const OTHER = 1;
export const AGENT = 2;
export const ALLOW = 3;
export const DISALLOW = 4;

/**
 * A file after its one pass. Nothing is decoded: each line is one small integer that holds its kind and
 * an offset (of the value, or of the first character for `OTHER`).
 */
export interface Lines {
  bytes: Uint8Array;
  entries: number[];
  /** Indexes of the User-agent lines. */
  agents: number[];
  /** Where each over-long line is cut, by index. */
  cuts: Map<number, number> | undefined;
  /** The rules that some question has decoded, by index: `null` for one that matches nothing. */
  rules: Map<number, Rule | null> | undefined;
}

export const kindOf = (entry: number): number => entry & 7;
export const offsetOf = (entry: number): number => entry >> 3;

/** Keys match by prefix, in any case. The misspellings are those that Google takes. */
const KEYS: [spelling: string, kind: number][] = [
  ['user-agent', AGENT],
  ['allow', ALLOW],
  ['disallow', DISALLOW],
  ['useragent', AGENT],
  ['user agent', AGENT],
  ...['dissallow', 'dissalow', 'disalow', 'diasllow', 'disallaw'].map((typo): [string, number] => [typo, DISALLOW]),
];

function startsWith(bytes: Uint8Array, at: number, lowerCase: string): boolean {
  for (let i = 0; i < lowerCase.length; i++) {
    const byte = bytes[at + i] ?? 0;
    if ((byte >= 65 && byte <= 90 ? byte + 32 : byte) !== lowerCase.charCodeAt(i)) return false;
  }
  return true;
}

/** Where the value starts: after the first colon or, on a line of exactly two words, at the second. Otherwise -1. */
function valueStart(bytes: Uint8Array, start: number, keyEnd: number, end: number): number {
  let at = keyEnd;
  while (at < end && bytes[at] !== COLON && bytes[at] !== HASH) at++;
  if (at < end && bytes[at] === COLON) return at + 1;
  while (isBlank(bytes[at - 1])) at--;
  let second = -1;
  for (let i = start + 1; i < at; i++) {
    if (isBlank(bytes[i]) || !isBlank(bytes[i - 1])) continue;
    if (second !== -1 || i <= keyEnd) return -1;
    second = i;
  }
  return second;
}

function classify(bytes: Uint8Array, start: number, end: number): number {
  while (start < end && isBlank(bytes[start])) start++;
  if (start === end) return BLANK;
  const initial = bytes[start]! | 32;
  if (initial === 117 || initial === 97 || initial === 100) {
    for (let i = 0; i < KEYS.length; i++) {
      const key = KEYS[i]!;
      if (!startsWith(bytes, start, key[0])) continue;
      const value = valueStart(bytes, start, start + key[0].length, end);
      if (value !== -1) return (value << 3) | key[1];
    }
  }
  return (start << 3) | OTHER;
}

/** Splits a file into lines and names each one's kind (RFC 9309 2.2). */
export function scan(bytes: Uint8Array): Lines {
  const { length } = bytes;
  const words = new DataView(bytes.buffer, bytes.byteOffset, length);
  const lines: Lines = { bytes, entries: [], agents: [], cuts: undefined, rules: undefined };
  const { entries, agents } = lines;

  for (let start = afterByteOrderMark(bytes); start < length;) {
    // Most lines open with one of three exact spellings, which are compared four bytes at a time.
    let entry = -1;
    if (start + 12 <= length) {
      const first = words.getInt32(start, true) | 0x20;
      const second = words.getInt32(start + 4, true);
      if (first === 0x61736964 && second === 0x776f6c6c && bytes[start + 8] === COLON) {
        entry = ((start + 9) << 3) | DISALLOW;
      } else if (first === 0x6f6c6c61 && (second & 0xffff) === 0x3a77) {
        entry = ((start + 6) << 3) | ALLOW;
      } else if (
        first === 0x72657375 &&
        (second | 0x2000) === 0x6567612d &&
        (words.getInt32(start + 8, true) & 0xffffff) === 0x3a746e
      ) {
        entry = ((start + 11) << 3) | AGENT;
      }
    }

    let end = entry === -1 ? start : offsetOf(entry);
    for (;;) {
      // Skips to the next byte below 14, which may be a line's end: "has less than" from Bit Twiddling Hacks.
      while (end + 4 <= length) {
        const word = words.getInt32(end, true);
        const low = (word - 0x0e0e0e0e) & ~word & 0x80808080;
        if (low !== 0) {
          end += (31 - Math.clz32(low & -low)) >> 3;
          break;
        }
        end += 4;
      }
      if (end === length || bytes[end] === LF || bytes[end] === CR) break;
      end++;
    }

    let kept = end;
    if (end - start > MAX_LINE_BYTES) (lines.cuts ??= new Map()).set(entries.length, (kept = start + MAX_LINE_BYTES));
    if (entry === -1) entry = classify(bytes, start, kept);
    if (kindOf(entry) === AGENT) agents.push(entries.length);
    entries.push(entry);
    start = end + (end + 1 < length && bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1);
  }
  return lines;
}

/** Where a line's value starts, blanks skipped. */
export function valueOffset({ bytes, entries }: Lines, index: number): number {
  let at = offsetOf(entries[index]!);
  while (at < bytes.length && isBlank(bytes[at])) at++;
  return at;
}

/** A line's value without its comment and outer blanks. A line that is all comment is kept whole. */
export function valueBytes(lines: Lines, index: number): Uint8Array {
  const { bytes } = lines;
  const start = valueOffset(lines, index);
  const limit = lines.cuts?.get(index) ?? bytes.length;
  const stop = bytes[start] === HASH && kindOf(lines.entries[index]!) === OTHER ? LF : HASH;
  let end = start;
  while (end < limit && bytes[end] !== LF && bytes[end] !== CR && bytes[end] !== stop) end++;
  while (end > start && isBlank(bytes[end - 1])) end--;
  return bytes.subarray(start, end);
}
