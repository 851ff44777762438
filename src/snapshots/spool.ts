import { closeSync, openSync, writeFileSync } from 'node:fs';
import { parseMessage } from './http-message.ts';
import { isRedirect, redirectTarget, webAddress } from './redirect.ts';
import { readRecords } from './warc-records.ts';

/** A response, with its place in the spool. */
interface Capture {
  start: number;
  length: number;
  time?: string;
  /** Where a redirect leads. Empty when it cannot be followed. */
  next?: string;
}

/** The form of an address by which responses are looked up. */
const keyOf = (url: URL): string => url.href.replace(/^(https?:\/\/[^/:]*)\.(?=[/:])/, '$1');

/** Copies every response to the spool, since a redirect's target may come at any point of any file. */
export async function spoolResponses(paths: string[], spool: string): Promise<Map<string, Capture>> {
  const captures = new Map<string, Capture>();
  const byDigest = new Map<string, Capture>();
  const fd = openSync(spool, 'w');
  let start = 0;
  try {
    for (const path of paths) {
      for await (const { fields, block } of readRecords(path)) {
        const { 'warc-type': type, 'warc-payload-digest': digest = '', 'warc-truncated': cut = 'length' } = fields;
        // wget puts the address in angle brackets.
        const url = webAddress(fields['warc-target-uri']?.replace(/^<(.*)>$/, '$1') ?? '');
        const answer = url && (type === 'response' || type === 'revisit') ? parseMessage(block) : undefined;
        // Neither a broken transfer nor "not modified" says what the file holds.
        if (!url || !answer || cut !== 'length' || answer.status === 304) continue;
        const time = new Date(fields['warc-date'] ?? '').toJSON() ?? undefined;
        // A revisit of a 200 holds no body: it points to an earlier response with the same one.
        const borrowed = type === 'revisit' && answer.status === 200;
        const target = redirectTarget(url, answer);
        const next = target ? keyOf(target) : isRedirect(answer) ? '' : undefined;
        const capture = borrowed ? byDigest.get(digest) : { start, length: block.length, next };
        if (!capture) continue;
        if (!borrowed) writeFileSync(fd, block);
        if (!borrowed) start += block.length;
        if (digest && answer.status === 200) byDigest.set(structuredClone(digest), capture);
        if ((captures.get(keyOf(url))?.time ?? '') <= (time ?? '')) captures.set(keyOf(url), { ...capture, time });
      }
    }
    return captures;
  } finally {
    closeSync(fd);
  }
}
