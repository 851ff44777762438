import { closeSync, openSync, writeFileSync } from 'node:fs';
import { parseMessage } from './http-message.ts';
import { readRecords } from './warc-records.ts';

const REDIRECTS = [301, 302, 303, 307, 308];

/** A response, with its place in the spool. */
interface Capture {
  start: number;
  length: number;
  time?: string;
  location?: string;
}

/** An http or https URL in the form by which responses are looked up. */
export function webAddress(text: string, base?: string): URL | undefined {
  const url = URL.parse(text, base);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  url.hash = '';
  url.hostname = url.hostname.replace(/\.$/, '');
  return url;
}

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
        const location = REDIRECTS.includes(answer.status) ? answer.headers['location'] : undefined;
        // Cloned, because a slice of the headers would keep them all in memory.
        const capture = borrowed
          ? byDigest.get(digest)
          : { start, length: block.length, location: structuredClone(location) };
        if (!capture) continue;
        if (!borrowed) writeFileSync(fd, block);
        if (!borrowed) start += block.length;
        if (digest && answer.status === 200) byDigest.set(structuredClone(digest), capture);
        if ((captures.get(url.href)?.time ?? '') <= (time ?? '')) captures.set(url.href, { ...capture, time });
      }
    }
    return captures;
  } finally {
    closeSync(fd);
  }
}
