import { HASH, isBlank } from './bytes.ts';
import { AGENT, ALLOW, BLANK, DISALLOW, entryOf, OTHER } from './lines.ts';

const COLON = 58;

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
  if (at < end && bytes[at] === COLON) {
    do at++;
    while (at < end && isBlank(bytes[at]));
    return at;
  }
  while (isBlank(bytes[at - 1])) at--;
  let second = -1;
  for (let i = start + 1; i < at; i++) {
    if (isBlank(bytes[i]) || !isBlank(bytes[i - 1])) continue;
    if (second !== -1 || i <= keyEnd) return -1;
    second = i;
  }
  return second;
}

/** The entry for a line, however it is spelt. */
export function classify(bytes: Uint8Array, start: number, end: number): number {
  while (start < end && isBlank(bytes[start])) start++;
  if (start === end) return entryOf(BLANK, 0);
  const initial = bytes[start]! | 32;
  if (initial === 117 || initial === 97 || initial === 100) {
    for (let i = 0; i < KEYS.length; i++) {
      const key = KEYS[i]!;
      if (!startsWith(bytes, start, key[0])) continue;
      const value = valueStart(bytes, start, start + key[0].length, end);
      if (value !== -1) return entryOf(key[1], value);
    }
  }
  return entryOf(OTHER, start);
}
