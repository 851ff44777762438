import { type Exchange, MAX_BODY_BYTES, type Role } from '../snapshots/visit.ts';
import { Connection, type Result } from './connection.ts';
import { MAX_REDIRECTS } from './limits.ts';
import type { Manners } from './manners.ts';
import type { Network } from './network.ts';
import { redirectTarget } from './redirect.ts';
import { carryForward, conditionFor } from './revalidate.ts';
import { type Rules, rulesIn } from './rules.ts';

/** What is already known of a domain. */
export interface Known {
  /** From the previous snapshot: servers are asked whether these still hold. */
  previous?: Exchange[];
  /** From this crawl's earlier attempt: these are not asked again. */
  settled?: Exchange[];
}

const find = (exchanges: Exchange[] | undefined, role: Role, url: string): Exchange | undefined =>
  exchanges?.find((exchange) => exchange.role === role && exchange.url === url);

/** One visit's requests, made one after another and recorded in order. */
export class Session {
  readonly exchanges: Exchange[] = [];
  readonly #network: Network;
  readonly #manners: Manners;
  readonly #known: Known;
  readonly #connections = new Map<string, Connection>();
  /** By origin. Undefined for one whose robots.txt was not read, which permits nothing. */
  readonly #rules = new Map<string, Rules | undefined>();

  constructor(network: Network, manners: Manners, known: Known) {
    this.#network = network;
    this.#manners = manners;
    this.#known = known;
  }

  /** Fetches an origin's robots.txt, whose rules then bind every other request to it. */
  async readRules(role: 'robots' | 'permission', origin: string): Promise<{ last: Exchange; rules?: Rules }> {
    const chain = await this.follow(role, new URL('/robots.txt', origin));
    const last = chain.at(-1)!;
    const rules = rulesIn(last.answer);
    // Each robots.txt along the way leads to this one, so it is theirs too (RFC 9309 2.3.1.2).
    for (const url of chain.map((exchange) => new URL(exchange.url))) {
      if (url.href !== `${url.origin}/robots.txt`) continue;
      this.#rules.set(url.origin, rules);
      if (rules) this.#manners.delay(url.hostname, rules.delaySeconds);
    }
    if (rules?.optedOut)
      for (const { answer } of chain) Object.assign(answer!, { body: new Uint8Array(), truncated: true });
    return { last, rules };
  }

  async allows(url: URL): Promise<boolean> {
    if (!this.#rules.has(url.origin)) await this.readRules('permission', url.origin);
    return this.#rules.get(url.origin)?.allows(url) ?? false;
  }

  /** Requests an address and follows its redirects. A chain that ends on a 3xx could not be followed further. */
  async follow(role: Role, start: URL): Promise<Exchange[]> {
    const chain: Exchange[] = [];
    for (let url: URL | undefined = start; url;) {
      const exchange = await this.#exchange(role, url, chain.length);
      chain.push(exchange);
      this.exchanges.push(exchange);
      const next: URL | undefined = redirectTarget(url, exchange.answer);
      url = chain.length > MAX_REDIRECTS || chain.some((earlier) => earlier.url === next?.href) ? undefined : next;
    }
    return chain;
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.close();
  }

  async #exchange(role: Role, url: URL, hop: number): Promise<Exchange> {
    const permitted = role === 'robots' || role === 'permission' || (await this.allows(url));
    const kept = permitted && find(this.#known.settled, role, url.href);
    if (kept) return { ...kept, hop };
    const result: Result = permitted ? await this.#request(role, url) : { failure: 'disallowed' };
    return { role, url: url.href, hop, time: new Date().toISOString(), ...result };
  }

  async #request(role: Role, url: URL): Promise<Result> {
    const connection = this.#connections.get(url.origin) ?? new Connection(url.origin, this.#network);
    this.#connections.set(url.origin, connection);
    const limit = role === 'link' || role === 'home' ? 0 : MAX_BODY_BYTES;
    const earlier = limit > 0 ? find(this.#known.previous, role, url.href)?.answer : undefined;
    const headers = conditionFor(earlier);
    // Visits under way go before new ones, so that few connections stand idle.
    const priority = Math.sign(this.exchanges.length);
    const result = await this.#manners.inTurn(url.hostname, priority, () => connection.get(url, { headers, limit }));
    return headers && result.answer?.status === 304 ? { answer: carryForward(earlier!, result.answer) } : result;
  }
}
