import type { Group, Robots, Rule } from '../robots/index.ts';
import { rankOf, winnerOn } from '../robots/rule.ts';
import { PatternTree } from './pattern-tree.ts';

/** Paths of this many characters in all are tried rule by rule. Most files need fewer, and never pay for a tree. */
const DIRECT_CHARACTERS = 1024;

/** A rule's own path: its pattern with each `*` read as `x`, no final `$`, and a `/` in front. */
export function ownPath({ pattern }: Rule): string {
  const path = (pattern.endsWith('$') ? pattern.slice(0, -1) : pattern).replaceAll('*', 'x');
  return path.startsWith('/') ? path : `/${path}`;
}

/** One Allow or Disallow, however often it is written, with a bit set for each group that holds it. */
interface SharedRule {
  rank: number;
  allow: boolean;
  groups: bigint;
}

/** Tests a path against all the groups at once, and remembers the answer. */
function indexGroups(groups: Group[]): (rule: Rule, group: Group) => boolean {
  const tree = new PatternTree<SharedRule>();
  const bits = new Map<string, bigint>();
  const [allows, disallows] = [new Map<string, SharedRule>(), new Map<string, SharedRule>()];
  for (const group of groups) {
    if (bits.has(group.id)) continue;
    const bit = 1n << BigInt(bits.size);
    bits.set(group.id, bit);
    for (const rule of group.rules()) {
      const known = rule.allow ? allows : disallows;
      let shared = known.get(rule.pattern);
      if (!shared) {
        known.set(rule.pattern, (shared = { rank: rankOf(rule), allow: rule.allow, groups: 0n }));
        tree.add(rule.pattern, shared);
      }
      shared.groups |= bit;
    }
  }

  const closedTo = (path: string): bigint => {
    if (path === '/robots.txt') return 0n;
    const matching: SharedRule[] = [];
    tree.search(path, (rule) => matching.push(rule));
    let closed = 0n;
    for (const { allow, groups } of matching.sort((a, b) => a.rank - b.rank)) {
      closed = allow ? closed & ~groups : closed | groups;
    }
    return closed;
  };
  const byLine: bigint[] = [];
  return (rule, group) => ((byLine[rule.line] ??= closedTo(ownPath(rule))) & bits.get(group.id)!) === 0n;
}

/** Answers questions about the paths that a file's own rules list, for the groups given. */
export class OwnPaths {
  readonly #robots: Robots;
  readonly #groups: Group[];
  #direct = DIRECT_CHARACTERS;
  #indexed: ReturnType<typeof indexGroups> | undefined;
  #listed: Rule[] | undefined;

  constructor(robots: Robots, groups: Group[]) {
    this.#robots = robots;
    this.#groups = groups;
  }

  /** Whether an Allow opens its own path. One for /robots.txt, which is always open, does not count. */
  isException(rule: Rule, group: Group): boolean {
    return this.#isOpen(rule, group) && ownPath(rule) !== '/robots.txt';
  }

  isClosedOnlyTo(rule: Rule, group: Group, other: Group): boolean {
    return !this.#isOpen(rule, group) && this.#isOpen(rule, other);
  }

  /** Whether any path that the file lists is closed to one group and open to the other. */
  anyClosedOnlyTo(group: Group, other: Group): boolean {
    if (!group.disallowsAnything()) return false;
    const differs = (rule: Rule): boolean => this.isClosedOnlyTo(rule, group, other);
    // The group's own rules are by far the likeliest.
    return group.rules().some(differs) || (this.#listed ??= this.#robots.rules()).some(differs);
  }

  #isOpen(rule: Rule, group: Group): boolean {
    if ((this.#direct -= rule.pattern.length) < 0) return (this.#indexed ??= indexGroups(this.#groups))(rule, group);
    const path = ownPath(rule);
    return winnerOn(path, group.rules(path))?.allow ?? true;
  }
}
