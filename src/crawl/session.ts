import type { Exchange, Role } from '../snapshots/visit.ts';
import type { Manners } from './manners.ts';
import { MAX_REDIRECTS, redirectTarget } from '../snapshots/redirect.ts';
import type { Requester } from './requester.ts';
import { type Rules, rulesIn } from './rules.ts';

/** One visit's requests: each held to the rules of the host that it goes to, and recorded in order. */
export class Session {
  readonly exchanges: Exchange[] = [];
  readonly #requester: Requester;
  readonly #manners: Manners;
  /** By origin. Undefined for one whose robots.txt was not read, which permits nothing. */
  readonly #rules = new Map<string, Rules | undefined>();

  constructor(requester: Requester, manners: Manners) {
    this.#requester = requester;
    this.#manners = manners;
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

  async #exchange(role: Role, url: URL, hop: number): Promise<Exchange> {
    if (role === 'robots' || role === 'permission' || (await this.allows(url))) {
      return { ...(await this.#requester.get(role, url)), role, url: url.href, hop };
    }
    return { role, url: url.href, hop, time: new Date().toISOString(), failure: 'disallowed' };
  }
}
