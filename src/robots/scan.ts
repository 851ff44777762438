import * as characters from './bytes.ts';
import { classify } from './keys.ts';
import * as layout from './lines.ts';

// V8 loads an import afresh at each use, but folds a local constant into the loop.
const { afterByteOrderMark, CR, HASH, LF, MAX_BYTES } = characters;
const { AGENT, ALLOW, BLANK, DISALLOW, entryOf, kindOf, offsetOf, OTHER } = layout;

/** Google keeps this much of a line. */
const MAX_LINE_BYTES = 16_663;

// Each file is scanned in this one buffer, with a line feed after it. The loops then need no test for the file's
// end, and the compiler knows where the bytes are, which together save far more than the copy costs.
const copy = new Uint8Array(MAX_BYTES + 16);
const words = new DataView(copy.buffer);
const found = new Int32Array(MAX_BYTES);

const wordOf = (text: string): number => [...text].reduceRight((word, next) => (word << 8) | next.charCodeAt(0), 0);
const DISA = wordOf('disa');
const LLOW = wordOf('llow');
const ALLO = wordOf('allo');
const W_COLON = wordOf('w:');
const USER = wordOf('user');
const DASH_AGE = wordOf('-age');
const NT_COLON = wordOf('nt:');
const COLON = wordOf(':');
const CRLF = wordOf('\r\n');

/** The entry for a line in one of the usual spellings, which are compared four bytes at a time; else 0. */
function usualEntry(start: number): number {
  const first = words.getInt32(start, true) | 0x20;
  const second = words.getInt32(start + 4, true);
  const third = words.getInt32(start + 8, true);
  if (first === DISA && second === LLOW && (third & 0xff) === COLON) return afterColon(DISALLOW, start + 9);
  if (first === ALLO && (second & 0xffff) === W_COLON) return afterColon(ALLOW, start + 6);
  const isAgent = first === USER && (second | 0x2000) === DASH_AGE && (third & 0xffffff) === NT_COLON;
  return isAgent ? afterColon(AGENT, start + 11) : 0;
}

function afterColon(kind: number, at: number): number {
  if (copy[at] === 32) at++;
  return copy[at]! > 32 ? entryOf(kind, at) : 0;
}

/** The next CR or LF. Skips four bytes at a time to one below 14: "has less than" from Bit Twiddling Hacks. */
function lineEnd(at: number): number {
  for (;;) {
    const word = words.getInt32(at, true);
    const low = ((word - 0x0e0e0e0e) | 0) & ~word & 0x80808080;
    if (low === 0) at = (at + 4) | 0;
    else {
      at += (31 - Math.clz32(low & -low)) >> 3;
      if (copy[at] === LF || copy[at] === CR) return at;
      at++;
    }
  }
}

/** Splits at most {@link MAX_BYTES} into lines and names each one's kind (RFC 9309 2.2). */
export function scan(bytes: Uint8Array): layout.Lines {
  const { length } = bytes;
  copy.set(bytes);
  copy[length] = LF;
  const agents: number[] = [];
  let cuts: Map<number, number> | undefined;
  let count = 0;

  for (let start = afterByteOrderMark(bytes); start < length; count++) {
    if (copy[start] === LF) {
      found[count] = entryOf(BLANK, 0);
      start++;
      continue;
    }
    let entry = copy[start] === HASH ? entryOf(OTHER, start) : usualEntry(start);
    const end = lineEnd(entry === 0 ? start : offsetOf(entry));
    if (end - start > MAX_LINE_BYTES) {
      const cut = start + MAX_LINE_BYTES;
      (cuts ??= new Map()).set(count, cut);
      entry = classify(copy, start, cut);
      if (offsetOf(entry) === cut) entry = entryOf(kindOf(entry), end);
    } else if (entry === 0) entry = classify(copy, start, end);
    if (kindOf(entry) === AGENT) agents.push(count);
    found[count] = entry;
    start = (end + (words.getUint16(end, true) === CRLF ? 2 : 1)) | 0;
  }

  const entries = new Array<number>(count);
  for (let index = 0; index < count; index++) entries[index] = found[index]!;
  return { bytes, entries, agents, cuts, rules: undefined };
}
