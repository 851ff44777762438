import { Resolver } from 'node:dns/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** Once a name's IPv4 addresses are known, how long its IPv6 ones may take (after RFC 8305 section 3). */
const IPV6_GRACE_MS = 50;

/** A name's addresses, IPv4 first. Empty when it does not resolve. */
export type Resolve = (name: string) => Promise<string[]>;

/**
 * Asks a name server directly, through c-ares: `dns.lookup` would queue behind the four threads of Node's pool.
 * `server` is `IP[:PORT]`; without it, the system's name servers answer.
 */
export function createResolver(server: string | undefined, timeoutMs: number): Resolve {
  const resolver = new Resolver({ timeout: Math.ceil(timeoutMs / 4), tries: 2 });
  if (server) resolver.setServers([server]);
  const none = (): string[] => [];
  return async (name) => {
    const asking = resolver.resolve6(name).catch(none);
    const ipv4 = await resolver.resolve4(name).catch(none);
    if (ipv4.length === 0) return asking;
    return [...ipv4, ...(await Promise.race([asking, sleep(IPV6_GRACE_MS, [])]))];
  };
}
