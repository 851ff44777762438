import { once } from 'node:events';
import { connect as connectTcp, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { mayDial } from './addresses.ts';
import type { Network } from './network.ts';

/** A connection that was not attempted, and why. */
export class NotDialled extends Error {
  readonly failure: 'dns' | 'private-address';

  constructor(failure: NotDialled['failure']) {
    super(failure === 'dns' ? 'the name did not resolve' : 'the name led to a private or reserved address');
    this.failure = failure;
  }
}

const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** The addresses of a URL's host that the crawler may connect to. Throws {@link NotDialled} when there are none. */
export async function addressesOf(url: URL, network: Network): Promise<string[]> {
  const host = hostOf(url);
  const found = isIP(host) ? [host] : await network.resolve(host);
  if (found.length === 0) throw new NotDialled('dns');
  const permitted = found.filter((address) => mayDial(address, network.opened));
  if (permitted.length === 0) throw new NotDialled('private-address');
  return permitted;
}

/**
 * Connects to one of the addresses that {@link addressesOf} gave. The name is not looked up again, so its answer cannot
 * change between the check and the connection. `ready` settles once the certificate is verified.
 */
export function dial(url: URL, addresses: string[], network: Network): { socket: Socket; ready: Promise<unknown> } {
  const host = hostOf(url);
  const secure = url.protocol === 'https:';
  const checked = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_name, _options, done) => process.nextTick(done, null, checked);
  const options = {
    host,
    port: Number(url.port) || (secure ? 443 : 80),
    lookup,
    autoSelectFamily: true,
    // Node's default drops an address after a fraction of a second, which is too soon for a distant server.
    autoSelectFamilyAttemptTimeout: Math.max(Math.ceil(network.timeoutMs / 3), 10),
  };
  const socket = secure
    ? connectTls({
        ...options,
        servername: isIP(host) ? undefined : host.replace(/\.$/, ''),
        secureContext: network.secureContext,
        // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn it off.
        rejectUnauthorized: true,
        ALPNProtocols: ['http/1.1'],
      })
    : connectTcp(options);
  socket.setNoDelay(true);
  return { socket, ready: once(socket, secure ? 'secureConnect' : 'connect') };
}
