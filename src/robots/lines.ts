import { CR, HASH, isBlank, LF } from './bytes.ts';
import type { Rule } from './rule.ts';

export const BLANK = 0;
export const OTHER = 1;
export const AGENT = 2;
export const ALLOW = 3;
export const DISALLOW = 4;

/**
 * A file after its one pass. Nothing is decoded: each line is one small integer that holds its kind and
 * an offset (of the value's first character, or of the line's for `OTHER`).
 */
export interface Lines {
  bytes: Uint8Array;
  entries: number[];
  /** Indexes of the User-agent lines. */
  agents: number[];
  /** Where each over-long line is cut, by index. */
  cuts: Map<number, number> | undefined;
  /** The rules that some question has decoded, by index. */
  rules: (Rule | undefined)[] | undefined;
}

export const entryOf = (kind: number, offset: number): number => (offset << 3) | kind;
export const kindOf = (entry: number): number => entry & 7;
export const offsetOf = (entry: number): number => entry >> 3;

/** Where a line's value ends, without its comment and last blanks. A line that is all comment is kept whole. */
export function valueEnd({ bytes, entries, cuts }: Lines, index: number): number {
  const start = offsetOf(entries[index]!);
  const limit = cuts?.get(index) ?? bytes.length;
  const stop = kindOf(entries[index]!) === OTHER && bytes[start] === HASH ? LF : HASH;
  let end = start;
  while (end < limit && bytes[end] !== LF && bytes[end] !== CR && bytes[end] !== stop) end++;
  while (end > start && isBlank(bytes[end - 1])) end--;
  return end;
}
