import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe } from 'vitest';

/** A path in the folder of real archives and samples that may sit beside the repository. */
export const shared = (path = '') => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

/** Like `describe`, but skips, and says so, when that folder is absent. */
export function describeShared(name, body) {
  if (existsSync(shared())) return describe(name, body);
  console.warn(`Skipped "${name}": it needs the real archives in ../shared.`);
  return describe.skip(name, () => {});
}
