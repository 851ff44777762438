import type { Answer } from './visit.ts';
import { formatFields } from './warc-members.ts';
import { parseFields } from './warc-records.ts';

/** These describe the body as it was sent. It is stored decoded, so they are kept under a prefix that tools ignore. */
const AS_SENT = ['content-encoding', 'transfer-encoding', 'content-length'];
const PREFIX = 'x-census-sent-';
const MAX_HEAD_BYTES = 2 ** 17;

/** The status line and headers that go before an answer's body in a snapshot. */
export function formatHead({ status, headers, body }: Answer): Buffer {
  const fields: Record<string, string | number> = { 'content-length': body.length };
  for (const [name, value] of Object.entries(headers)) {
    if (/^[\w!#$%&'*+.^`|~-]+$/.test(name)) fields[AS_SENT.includes(name) ? PREFIX + name : name] = value;
  }
  return Buffer.from(`HTTP/1.1 ${status} \r\n${formatFields(fields)}\r\n`);
}

/** An HTTP response split into its parts, with the body as it stands. Nothing when the block is not one. */
export function parseMessage(block: Buffer, maxHeadBytes = MAX_HEAD_BYTES): Answer | undefined {
  const status = /^HTTP\/[\d.]+ +(\d{3})\b/.exec(block.toString('latin1', 0, 32))?.[1];
  const ends = ['\n\r\n', '\n\n'].map((blank) => {
    const at = block.subarray(0, maxHeadBytes).indexOf(blank);
    return at < 0 ? Infinity : at + blank.length;
  });
  const end = Math.min(...ends);
  if (!status || end === Infinity) return undefined;
  const headers = parseFields(block.toString('utf8', 0, end).split('\n').slice(1));
  return { status: Number(status), headers, body: block.subarray(end) };
}

/** Undoes {@link formatHead}. */
export function parseStored(block: Buffer): Answer | undefined {
  const answer = parseMessage(block, block.length);
  if (!answer) return undefined;
  delete answer.headers['content-length'];
  for (const name of AS_SENT) {
    const value = answer.headers[PREFIX + name];
    if (value === undefined) continue;
    answer.headers[name] = value;
    delete answer.headers[PREFIX + name];
  }
  return answer;
}
