import type { Answer } from '../snapshots/visit.ts';

/** Marks an answer whose status and body are an earlier snapshot's, which the server confirmed with a 304. */
const CARRIED = 'x-census-revalidated';
/** What HTTP allows in a header's value. */
const SENDABLE = /^[\t\x20-\x7e\x80-\xff]{1,1024}$/;

/** The header that asks whether an earlier answer still holds, if it is whole and has a validator. */
export function conditionFor(earlier: Answer | undefined): Record<string, string> | undefined {
  if (earlier?.status !== 200 || earlier.truncated) return undefined;
  const { etag = '', 'last-modified': modified = '' } = earlier.headers;
  if (SENDABLE.test(etag)) return { 'if-none-match': etag };
  return SENDABLE.test(modified) ? { 'if-modified-since': modified } : undefined;
}

/** The earlier answer under a 304's headers (RFC 9111 4.3.4), so that the new snapshot stands alone. */
export function carryForward(earlier: Answer, confirmation: Answer): Answer {
  // Some servers describe the 304's own empty body.
  const fresh = Object.entries(confirmation.headers).filter(([name]) => !name.startsWith('content-'));
  return { ...earlier, headers: { ...earlier.headers, ...Object.fromEntries(fresh), [CARRIED]: '304' } };
}
