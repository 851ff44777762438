const STAR = 42;
const DOLLAR = 36;
const PERCENT = 37;

const HEX = '0123456789ABCDEF';
const UNRESERVED = /[\w.~-]/;
const HEX_PAIR = /^[\da-f]{2}$/i;
/** A path that normalising would not change: printable ASCII without `#`, `$`, `%` or `*`. */
const PLAIN_PATH = /^\/[!"&-)+-~]*$/;
const ORIGIN = /^[a-z][a-z\d+.-]*:\/\/[^/?#]*/i;

const encoder = new TextEncoder();

/**
 * One spelling for each octet (RFC 9309 2.2.2). In a pattern, `*` and a final `$` keep their meaning;
 * anywhere else they are escaped, so that `%2A` and `%24` match them (2.2.3).
 */
export function normalise(as: 'pattern' | 'path', bytes: Uint8Array, start = 0, end = bytes.length): string {
  const codes: number[] = [];
  for (let i = start; i < end; i++) {
    let byte = bytes[i]!;
    let raw = byte > 32 && byte < 127;
    if (byte === STAR) raw = as === 'pattern';
    else if (byte === DOLLAR) raw = as === 'pattern' && i === end - 1;
    else if (byte === PERCENT && i + 2 < end) {
      const pair = String.fromCharCode(bytes[i + 1]!, bytes[i + 2]!);
      if (HEX_PAIR.test(pair)) {
        byte = parseInt(pair, 16);
        raw = UNRESERVED.test(String.fromCharCode(byte));
        i += 2;
      }
    }
    if (raw) codes.push(byte);
    else codes.push(PERCENT, HEX.charCodeAt(byte >> 4), HEX.charCodeAt(byte & 15));
  }
  let text = '';
  for (let i = 0; i < codes.length; i += 8192) {
    text += String.fromCharCode.apply(null, codes.length > 8192 ? codes.slice(i, i + 8192) : codes);
  }
  return text;
}

/** The path and query that rules are compared with, from a path or a whole URL. */
export function normalisePath(pathOrUrl: string): string {
  if (PLAIN_PATH.test(pathOrUrl)) return pathOrUrl;
  const path = pathOrUrl.replace(ORIGIN, '').split('#', 1)[0]!;
  return normalise('path', encoder.encode(path.startsWith('/') ? path : `/${path}`));
}
