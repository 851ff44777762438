import { closeSync, openSync, readSync } from 'node:fs';
import { decodeAnswer } from './decode-answer.ts';
import { parseMessage } from './http-message.ts';
import { type Exchange, MAX_BODY_BYTES, type Visit } from './visit.ts';

/** Where an answer waits on disk: a file that is the body, or a stretch of one that is a whole HTTP message. */
type Saved = { path: string } & ({ status: number } | { start: number; length: number });

export type DraftExchange = Exchange | (Pick<Exchange, 'role' | 'url' | 'time' | 'hop'> & { saved: Saved });

/** A visit whose answers need not have been read yet, so that any thread can do it. */
export interface Draft extends Omit<Visit, 'exchanges'> {
  exchanges: DraftExchange[];
}

/** Saved answers from which visits can be drafted. */
export interface Source {
  domains: string[];
  /** The days on which its answers were captured, in order, if it says. */
  days?: string[];
  /** Empty when it holds nothing on the domain. */
  exchangesOf(domain: string): DraftExchange[];
}

/** One byte over the limit shows that a body goes on. */
const scratch = Buffer.allocUnsafeSlow(MAX_BODY_BYTES + 1);

function readBytes(saved: Saved): Buffer {
  const fd = openSync(saved.path, 'r');
  try {
    const [into, start] = 'start' in saved ? [Buffer.allocUnsafe(saved.length), saved.start] : [scratch, 0];
    const bytes = into.subarray(0, readSync(fd, into, 0, into.length, start));
    return into === scratch ? Buffer.from(bytes) : bytes;
  } finally {
    closeSync(fd);
  }
}

function completeExchange(exchange: DraftExchange): Exchange {
  if (!('saved' in exchange)) return exchange;
  const { role, url, time, hop, saved } = exchange;
  const bytes = readBytes(saved);
  const answer = decodeAnswer(
    'status' in saved ? { status: saved.status, headers: {}, body: bytes } : parseMessage(bytes)!,
  );
  return answer ? { role, url, time, hop, answer } : { role, url, time, hop, failure: 'not-recorded' };
}

export const completeDraft = (draft: Draft): Visit => ({ ...draft, exchanges: draft.exchanges.map(completeExchange) });
