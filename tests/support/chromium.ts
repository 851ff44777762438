import { execFileSync, type ExecFileSyncOptions } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright';

/** Keeps Chromium from calling home. */
export const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

function find() {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    process.env['PATH']!.split(delimiter).map((folder) => join(folder, name)),
  );
  return process.env['CHROMIUM'] ?? [...onPath, chromium.executablePath()].find(existsSync);
}

/** The CHROMIUM setting, else one on PATH, else one that this installs: with apt as root, or Playwright's own. */
export function chromiumPath() {
  if (!find()) {
    console.warn('Installing Chromium for the browser tests.');
    const options: ExecFileSyncOptions = {
      stdio: ['ignore', 'ignore', 'inherit'],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    };
    if (process.getuid?.() === 0 && existsSync('/usr/bin/apt-get')) {
      execFileSync('apt-get', ['update', '-qq'], options);
      execFileSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium'], options);
    } else execFileSync('npx', ['playwright', 'install', 'chromium'], options);
  }
  return find();
}

export const launch = () => chromium.launch({ executablePath: chromiumPath(), args: QUIET });
