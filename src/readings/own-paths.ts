import type { Group, Robots, Rule } from '../robots/index.ts';

/** A rule's own path: its pattern with each `*` read as `x`, no final `$`, and a `/` in front. */
export function ownPath({ pattern }: Rule): string {
  const path = pattern.replaceAll('*', 'x').replace(/\$$/, '');
  return path.startsWith('/') ? path : `/${path}`;
}

/** Answers questions about the paths that a file's own rules list. */
export class OwnPaths {
  readonly #robots: Robots;

  constructor(robots: Robots, _groups: Group[]) {
    this.#robots = robots;
  }

  /** Whether an Allow opens its own path. One for /robots.txt, which is always open, does not count. */
  isException(rule: Rule, group: Group): boolean {
    const path = ownPath(rule);
    return path !== '/robots.txt' && group.allows(path);
  }

  isClosedOnlyTo(rule: Rule, group: Group, other: Group): boolean {
    const path = ownPath(rule);
    return !group.allows(path) && other.allows(path);
  }

  /** Whether any path that the file lists is closed to one group and open to the other. */
  anyClosedOnlyTo(group: Group, other: Group): boolean {
    return group.disallowsAnything() && this.#robots.rules().some((rule) => this.isClosedOnlyTo(rule, group, other));
  }
}
