// Astro 7 needs a newer Node than Debian ships. This file is plain JavaScript so that an old Node can run it.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const windows = process.platform === 'win32';

/** @returns {boolean} */
export function nodeIsNewEnough() {
  const [major, minor, patch] = process.versions.node.split('.').map(Number);
  return major >= 24 || (major === 22 && (minor > 23 || (minor === 23 && patch >= 4)));
}

/**
 * The path of a Node 24, fetched into the user's cache folder the first time.
 * @returns {string}
 */
export function cachedNode() {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'ai-crawler-census');
  const home = join(cache, 'node-24');
  const find = () =>
    ['bin/node', 'node.exe', 'node_modules/node/bin/node', 'node_modules/node/bin/node.exe']
      .map((path) => join(home, path))
      .find(existsSync);

  if (!find()) {
    console.error(`Node ${process.versions.node} is too old for Astro 7. Getting Node 24, once, into ${home}`);
    mkdirSync(cache, { recursive: true });
    const staging = mkdtempSync(`${home}.`);
    try {
      // A rename is all or nothing, so an interrupted download is never taken for a Node.
      if (install(join(staging, 'node')) && !find()) {
        rmSync(home, { recursive: true, force: true });
        renameSync(join(staging, 'node'), home);
      }
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  }
  const node = find();
  if (node) return node;
  console.error('Could not get Node 24. Install it from nodejs.org and run this again.');
  process.exit(1);
}

/**
 * @param {string} folder
 * @returns {boolean} whether it worked
 */
function install(folder) {
  const options = { stdio: ['ignore', 'ignore', 'inherit'] };
  const conda = spawnSync(
    'micromamba',
    ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', 'nodejs=24'],
    options,
  );
  if (!conda.error) return conda.status === 0;
  const prefix = windows ? `"${folder}"` : folder;
  return spawnSync('npm', ['install', '--prefix', prefix, 'node@24'], { ...options, shell: windows }).status === 0;
}
