import type { Answer } from './visit.ts';

/** The redirects followed from one address (RFC 9309 2.3.1.2). */
export const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** No browser or common server takes a longer address. */
const MAX_URL_LENGTH = 8192;

/** An http(s) address as it would be requested: with no fragment and no credentials. */
export function webAddress(text: string, base?: string): URL | undefined {
  const url = URL.parse(text, base);
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MAX_URL_LENGTH || url.port === '0') return undefined;
  url.hash = url.username = url.password = '';
  return url;
}

export const isRedirect = ({ status, headers }: Answer): boolean =>
  REDIRECTS.has(status) && Boolean(headers['location']);

/** Where an answer redirects to, if it does so to an http(s) address. */
export function redirectTarget(url: URL, answer: Answer | undefined): URL | undefined {
  if (!answer || !isRedirect(answer)) return undefined;
  // Headers are read as Latin-1, but servers write addresses in UTF-8.
  return webAddress(Buffer.from(answer.headers['location']!, 'latin1').toString(), url.href);
}
