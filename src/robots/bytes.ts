/** RFC 9309 2.5: the least that a reader must take. Google reads no more. */
export const MAX_BYTES = 512_000;

export const LF = 10;
export const CR = 13;
export const HASH = 35;

const encoder = new TextEncoder();
const POOL_BYTES = 1 << 18;
let pool = new Uint8Array(0);
let poolUsed = 0;

/** UTF-8, cut from a shared block: allocating a buffer for each small file costs more than reading it. */
function encode(text: string): Uint8Array {
  const most = text.length * 3;
  if (most > POOL_BYTES / 2) return encoder.encode(text.slice(0, MAX_BYTES + 1));
  if (poolUsed + most > pool.length) {
    pool = new Uint8Array(POOL_BYTES);
    poolUsed = 0;
  }
  const start = poolUsed;
  poolUsed += encoder.encodeInto(text, pool.subarray(start)).written;
  return pool.subarray(start, poolUsed);
}

/** The bytes that count: the first {@link MAX_BYTES}, less a line that the limit cuts. */
export function readableBytes(input: Uint8Array | string): Uint8Array {
  const bytes = typeof input === 'string' ? encode(input) : input;
  if (!ArrayBuffer.isView(bytes)) throw new TypeError('A robots.txt must be a string or a Uint8Array.');
  if (bytes.length <= MAX_BYTES) return bytes;
  let end = MAX_BYTES;
  while (end > 0 && bytes[end] !== LF && bytes[end] !== CR) end--;
  return bytes.subarray(0, end);
}

/** Where the text starts. Like Google, this skips a partial byte order mark too. */
export function afterByteOrderMark(bytes: Uint8Array): number {
  return bytes[0] !== 0xef ? 0 : bytes[1] !== 0xbb ? 1 : bytes[2] !== 0xbf ? 2 : 3;
}

/** Space, tab, vertical tab or form feed. */
export function isBlank(byte: number | undefined): boolean {
  return byte === 32 || byte === 9 || byte === 11 || byte === 12;
}
