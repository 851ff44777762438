import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Result } from './connection.ts';
import { MAX_CRAWL_DELAY_SECONDS } from './limits.ts';
import { SharedAnswers } from './shared-answers.ts';

/** A host and its `www.` are one site. */
export const siteOf = (host: string): string => host.replace(/^www\.|\.$/g, '');

export interface Turn {
  /** A higher one takes a free slot first. */
  priority: number;
  /** A request whose turn comes after this `performance.now()` is not made. */
  expires: number;
}

/** Decides when each request of a crawl may go. Shared by all visits, since many domains redirect to one site. */
export class Manners {
  readonly shared = new SharedAnswers();
  readonly #slots: PQueue;
  /** Each busy site's last request in line. */
  readonly #lines = new Map<string, Promise<unknown>>();
  readonly #delays = new Map<string, { ms: number; since: number }>();
  readonly #stopped = new Set<string>();

  constructor(concurrency: number) {
    this.#slots = new PQueue({ concurrency });
  }

  /** Keeps a site's Crawl-delay between its requests, from now. */
  delay(host: string, seconds: number): void {
    const site = siteOf(host);
    const ms = Math.max(Math.min(seconds, MAX_CRAWL_DELAY_SECONDS) * 1000, this.#delays.get(site)?.ms ?? 0);
    if (ms > 0) this.#delays.set(site, { ms, since: performance.now() });
  }

  /** Asks nothing more of a site. A 429 that {@link inTurn} sees does this by itself. */
  stop(host: string): void {
    this.#stopped.add(siteOf(host));
  }

  /** Starts no further request, to any site. */
  halt(): void {
    this.#slots.pause();
  }

  isStopped(host: string): boolean {
    return this.#stopped.has(siteOf(host));
  }

  /** Makes a request once its site is free and rested. Waiting for that takes no slot. */
  async inTurn(host: string, turn: Turn, request: () => Promise<Result>): Promise<Result> {
    const site = siteOf(host);
    const go = (): Promise<Result> => this.#go(site, turn, request);
    const result = this.#lines.get(site)?.then(go, go) ?? go();
    this.#lines.set(site, result);
    try {
      return await result;
    } finally {
      if (this.#lines.get(site) === result) this.#lines.delete(site);
    }
  }

  async #go(site: string, { priority, expires }: Turn, request: () => Promise<Result>): Promise<Result> {
    if (this.#stopped.has(site)) return { failure: 'rate-limited' };
    if (performance.now() > expires) return { failure: 'not-recorded' };
    // The site's last request has only just ended, and its robots.txt may be about to set a delay.
    await new Promise(setImmediate);
    const delay = this.#delays.get(site);
    if (delay) await sleep(Math.max(delay.since + delay.ms - performance.now(), 0) + 1);
    const result = await this.#slots.add(request, { priority });
    if (result.answer?.status === 429) this.#stopped.add(site);
    this.delay(site, 0);
    return result;
  }
}
