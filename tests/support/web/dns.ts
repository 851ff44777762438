import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import dnsPacket from 'dns-packet';

const NXDOMAIN = 3;

/** A name server on loopback. `lookUp` gives a name's addresses, nothing for NXDOMAIN, or `silent` for no reply. */
export async function startDns(lookUp: (name: string, type: string) => string[] | 'silent' | undefined) {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 4 << 20 });
  socket.on('message', (message, from) => {
    const { id, questions = [] } = dnsPacket.decode(message);
    const { name, type } = questions[0]!;
    const addresses = lookUp(name.toLowerCase(), type);
    if (addresses === 'silent') return;
    const answers = (addresses ?? [])
      .map((data) => ({ name, type: isIPv6(data) ? ('AAAA' as const) : ('A' as const), ttl: 0, data }))
      .filter((answer) => answer.type === type);
    const flags = dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE | (addresses ? 0 : NXDOMAIN);
    socket.send(dnsPacket.encode({ id, type: 'response', flags, questions, answers }), from.port, from.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return { address: `127.0.0.1:${socket.address().port}`, close: () => socket.close() };
}
