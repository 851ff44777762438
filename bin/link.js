// Run by `prepare`. npm puts node_modules/.bin first on PATH, so links there reach every npm script and npx.
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedNode, nodeIsNewEnough } from './node.js';

if (!nodeIsNewEnough()) {
  const node = cachedNode();
  const folder = fileURLToPath(new URL('../node_modules/.bin', import.meta.url));
  const link = join(folder, basename(node));
  mkdirSync(folder, { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(node, link);
}
