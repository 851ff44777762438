import type { Census } from '../figures/census.ts';

/**
 * Nothing comes from another origin, and no script is inline. Charts size their bars with style attributes.
 * It says nothing of framing, since a second policy can only tighten the first and charts must be framed.
 */
const POLICY = [
  "default-src 'self'",
  "style-src-attr 'unsafe-inline'",
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
].join('; ');

const CORS = 'Access-Control-Allow-Origin: *';

/** A host joins the values of a header that two matching rules set. Only a policy means the right thing when joined. */
const RULES = {
  '*': [
    `Content-Security-Policy: ${POLICY}`,
    'X-Content-Type-Options: nosniff',
    'Referrer-Policy: strict-origin-when-cross-origin',
  ],
  '_astro/*': ['Cache-Control: public, max-age=31536000, immutable'],
  // A correction changes the files at a dated address, so those are kept no longer than `latest`.
  'charts/*': [
    "Content-Security-Policy: script-src 'none'; frame-ancestors *",
    CORS,
    'Cache-Control: public, max-age=3600',
  ],
  'data/*': [CORS],
  '*.csv': ['Content-Type: text/csv; charset=utf-8'],
  'feed.xml': [CORS, 'Content-Type: application/atom+xml; charset=utf-8'],
};

/** `_headers`, as Cloudflare Pages reads it. */
export function headersFile({ url }: Census): string {
  const { pathname } = new URL(url);
  const rules = Object.entries(RULES).map(([pattern, headers]) => [pathname + pattern, ...headers].join('\n  '));
  return `${rules.join('\n\n')}\n`;
}
