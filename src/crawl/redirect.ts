import type { Answer } from '../snapshots/visit.ts';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** No browser or common server takes a longer address. */
const MAX_URL_LENGTH = 8192;

/** An http(s) address as it would be requested: with no fragment and no credentials. */
export function webAddress(text: string, base: string): URL | undefined {
  const url = URL.parse(text, base);
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MAX_URL_LENGTH || url.port === '0') return undefined;
  url.hash = url.username = url.password = '';
  return url;
}

/** Where an answer redirects to, if it does so to an http(s) address. */
export function redirectTarget(url: URL, answer: Answer | undefined): URL | undefined {
  const location = answer && REDIRECTS.has(answer.status) ? answer.headers['location'] : undefined;
  // Headers are read as Latin-1, but servers write addresses in UTF-8.
  return location ? webAddress(Buffer.from(location, 'latin1').toString(), url.href) : undefined;
}
