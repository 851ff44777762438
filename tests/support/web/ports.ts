// Only root may listen on ports 443 and 80. Loaded into a client with `--import`, this sends its connections for
// those ports to the simulated web's. Addresses are left alone, so the client's own DNS, guard and TLS all run.
import { Socket } from 'node:net';

const { connect } = Socket.prototype;

Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
  // `net.connect` passes its arguments on as one array.
  const options = (Array.isArray(args[0]) ? args[0][0] : args[0]) as { port?: number | string };
  const port = process.env[`SIMULATED_PORT_${options.port}`];
  if (port) options.port = Number(port);
  return Reflect.apply(connect, this, args) as Socket;
};
