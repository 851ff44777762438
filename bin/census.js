#!/usr/bin/env node
import { cachedNode, nodeIsNewEnough } from './node.js';

if (nodeIsNewEnough()) {
  (await import('node:module')).enableCompileCache();
  await import('../lib/cli/main.js');
} else {
  const { spawn } = await import('node:child_process');
  const { constants } = await import('node:os');
  // The channel lets the command notice when this process is killed outright, and stop too.
  const child = spawn(cachedNode(), process.argv.slice(1), { stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
