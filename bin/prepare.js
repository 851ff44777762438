// npm runs this after installing a clone, and before packing one.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedNode, nodeIsNewEnough } from './node.js';

const root = fileURLToPath(new URL('..', import.meta.url));

// In a clone, npx also runs this before every `npx census`.
if (process.env.npm_command === 'exec' && existsSync(join(root, 'lib/cli/main.js'))) process.exit(0);

// npm puts node_modules/.bin first on PATH, so a link there reaches every npm script.
if (!nodeIsNewEnough()) {
  const node = cachedNode();
  const folder = join(root, 'node_modules/.bin');
  const link = join(folder, basename(node));
  mkdirSync(folder, { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(node, link);
}

rmSync(join(root, 'lib'), { recursive: true, force: true });
execSync('npm run -s compile', { cwd: root, stdio: 'inherit' });
