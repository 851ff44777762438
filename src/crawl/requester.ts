import { type Exchange, MAX_BODY_BYTES, type Role } from '../snapshots/visit.ts';
import { Connection, type Result } from './connection.ts';
import { MAX_VISIT_SECONDS } from './limits.ts';
import { type Manners, siteOf } from './manners.ts';
import type { Network } from './network.ts';
import { carryForward, conditionFor } from './revalidate.ts';
import type { Timed } from './shared-answers.ts';

/** What is already known of a domain. */
export interface Known {
  /** From the previous snapshot: servers are asked whether these still hold. */
  previous?: Exchange[];
  /** From this crawl's earlier attempt: these are not asked again. */
  settled?: Exchange[];
}

const find = (exchanges: Exchange[] | undefined, role: Role, url: URL): Exchange | undefined =>
  exchanges?.find((exchange) => exchange.role === role && exchange.url === url.href);

/** Gets each of one visit's answers at the least cost to the site. */
export class Requester {
  readonly #site: string;
  readonly #network: Network;
  readonly #manners: Manners;
  readonly #known: Known;
  readonly #connections = new Map<string, Connection>();
  readonly #expires: number;

  constructor(domain: string, network: Network, manners: Manners, known: Known) {
    this.#site = siteOf(domain);
    this.#network = network;
    this.#manners = manners;
    this.#known = known;
    // A long --timeout lengthens a visit too.
    this.#expires = performance.now() + Math.max(MAX_VISIT_SECONDS * 1000, 30 * network.timeoutMs);
  }

  async get(role: Role, url: URL): Promise<Result & { time?: string }> {
    const settled = find(this.#known.settled, role, url);
    if (settled) return settled;
    const limit = role === 'link' || role === 'home' ? 0 : MAX_BODY_BYTES;
    const request = (): Promise<Timed> => this.#request(url, limit, find(this.#known.previous, role, url));
    const own = siteOf(url.hostname) === this.#site;
    const result = await (own ? request() : this.#manners.shared.get(`${limit} ${url.href}`, request));
    // A visit that ran out of time leaves its extras unmeasured, but a domain must have an outcome.
    return role === 'robots' && result.failure === 'not-recorded' ? { ...result, failure: 'timeout' } : result;
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.close();
  }

  async #request(url: URL, limit: number, previous: Exchange | undefined): Promise<Timed> {
    // Visits under way go before new ones, so that few connections stand idle.
    const turn = { priority: Math.sign(this.#connections.size), expires: this.#expires };
    const connection = this.#connections.get(url.origin) ?? new Connection(url.origin, this.#network);
    this.#connections.set(url.origin, connection);
    const headers = conditionFor(previous?.answer);
    const result = await this.#manners.inTurn(url.hostname, turn, () => connection.get(url, { headers, limit }));
    const time = new Date().toISOString();
    if (headers && result.answer?.status === 304)
      return { time, answer: carryForward(previous!.answer!, result.answer) };
    return { time, ...result };
  }
}
