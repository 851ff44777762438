import { brotliDecompressSync, unzipSync, zstdDecompressSync } from 'node:zlib';
import { type Answer, MAX_BODY_BYTES } from './visit.ts';

const MAX_DECODED_BYTES = 16 * MAX_BODY_BYTES;
const DECOMPRESSORS = new Map<string, (bytes: Uint8Array, options: { maxOutputLength: number }) => Buffer>([
  ['gzip', unzipSync],
  ['x-gzip', unzipSync],
  ['deflate', unzipSync],
  ['br', brotliDecompressSync],
  ['zstd', zstdDecompressSync],
]);

/** RFC 9112 7.1. Some archivers join the chunks and keep the header, so a body with no opening size stands as it is. */
function unchunk(body: Buffer): Buffer | undefined {
  const chunks: Buffer[] = [];
  for (let at = 0, kept = 0; kept <= MAX_BODY_BYTES;) {
    const line = /^(?:\r?\n)?([0-9a-f]{1,8}) *(?:;[^\n]*)?\r?\n/i.exec(body.toString('latin1', at, at + 128));
    if (!line) return at === 0 ? body : undefined;
    const size = parseInt(line[1]!, 16);
    if (size === 0) break;
    chunks.push(body.subarray((at += line[0].length), (at += size)));
    kept += chunks.at(-1)!.length;
  }
  return Buffer.concat(chunks);
}

function decodeBody({ headers, body }: Answer): Uint8Array | undefined {
  const chunked = /chunked/i.test(headers['transfer-encoding'] ?? '');
  const whole = chunked ? unchunk(Buffer.from(body.buffer, body.byteOffset, body.length)) : body;
  const decompress = DECOMPRESSORS.get(headers['content-encoding']?.toLowerCase() ?? '');
  try {
    return whole?.length && decompress ? decompress(whole, { maxOutputLength: MAX_DECODED_BYTES }) : whole;
  } catch {
    return undefined;
  }
}

/** An archived answer as a snapshot keeps it: decoded, and cut to size. Nothing when the body of a 200 cannot be decoded. */
export function decodeAnswer(answer: Answer): Answer | undefined {
  const body = decodeBody(answer) ?? (answer.status === 200 ? undefined : new Uint8Array());
  if (!body) return undefined;
  return body.length > MAX_BODY_BYTES
    ? { ...answer, body: body.subarray(0, MAX_BODY_BYTES), truncated: true }
    : { ...answer, body };
}
