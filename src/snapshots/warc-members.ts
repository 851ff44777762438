import { randomUUID } from 'node:crypto';
import { fstatSync, readSync } from 'node:fs';
import { crc32, deflateRawSync } from 'node:zlib';

/** A gzip header (RFC 1952) up to the value of its extra field `sl`: the member's length and the record's, as wget writes. */
const OPENING = Buffer.from([0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 255, 12, 0, 0x73, 0x6c, 8, 0]);
const HEADER_BYTES = OPENING.length + 8;
const STORED_BYTES = 2048;
const END = Buffer.from('\r\n\r\n');

export type Fields = Record<string, string | number | null | undefined>;

/** `Name: value` lines. A value cannot start a line of its own. */
export function formatFields(fields: Fields): string {
  let text = '';
  for (const name in fields) {
    const value = fields[name];
    if (value !== undefined && value !== null) text += `${name}: ${String(value).replace(/[\r\n]/g, ' ')}\r\n`;
  }
  return text;
}

/** Starting zlib for a short record takes a fifth of an import's time and saves little, so it is stored (RFC 1951 3.2.4). */
function deflate(record: Buffer): Buffer {
  const { length } = record;
  if (length > STORED_BYTES) return deflateRawSync(record, { level: 3, chunkSize: Math.min(length, 2 ** 16) });
  return Buffer.concat([Buffer.from([1, length, length >> 8, ~length, ~length >> 8]), record]);
}

/** One WARC record as one gzip member, which is what other tools expect of a .warc.gz. */
export function encodeRecord(fields: Fields, ...block: Uint8Array[]): Buffer {
  const length = block.reduce((sum, part) => sum + part.length, 0);
  const head = `WARC/1.1\r\n${formatFields(fields)}WARC-Record-ID: <urn:uuid:${randomUUID()}>\r\nContent-Length: ${length}\r\n\r\n`;
  const record = Buffer.concat([Buffer.from(head), ...block, END]);
  const deflated = deflate(record);
  const member = Buffer.allocUnsafe(HEADER_BYTES + deflated.length + 8);
  OPENING.copy(member);
  member.writeUInt32LE(member.length, OPENING.length);
  member.writeUInt32LE(record.length, OPENING.length + 4);
  deflated.copy(member, HEADER_BYTES);
  member.writeUInt32LE(crc32(record), member.length - 8);
  member.writeUInt32LE(record.length, member.length - 4);
  return member;
}

/** How much of a file that {@link encodeRecord} filled is whole members. What follows is a write that was cut short. */
export function wholeLength(fd: number): number {
  const { size } = fstatSync(fd);
  const header = Buffer.alloc(HEADER_BYTES);
  let at = 0;
  while (
    readSync(fd, header, 0, HEADER_BYTES, at) === HEADER_BYTES &&
    OPENING.equals(header.subarray(0, OPENING.length))
  ) {
    const length = header.readUInt32LE(OPENING.length);
    if (length < HEADER_BYTES || at + length > size) break;
    at += length;
  }
  return at;
}
