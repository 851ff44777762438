const STAR = 42;
const SLASH = 47;

/** RFC 9309 2.2.2. */
export const ALWAYS_OPEN = '/robots.txt';

/** One Allow or Disallow line that can match a path. */
export interface Rule {
  allow: boolean;
  /** Normalised: ASCII only, starting with `/` or `*`. */
  pattern: string;
  /** Counted from 1. */
  line: number;
}

/** RFC 9309 2.2.3. Takes each literal at its first place, which is always safe, so nothing is tried twice. */
export function matches(pattern: string, path: string): boolean {
  const anchored = pattern.endsWith('$');
  if (!anchored && !pattern.includes('*')) return path.startsWith(pattern);
  const [head, ...rest] = (anchored ? pattern.slice(0, -1) : pattern).split('*') as [string, ...string[]];
  if (!path.startsWith(head)) return false;
  if (anchored && rest.length === 0) return path.length === head.length;
  const tail = anchored ? rest.pop()! : '';
  let at = head.length;
  for (const literal of rest) {
    const found = path.indexOf(literal, at);
    if (found === -1) return false;
    at = found + literal.length;
  }
  return path.length - tail.length >= at && path.endsWith(tail);
}

/** RFC 9309 2.2.2: the longer pattern wins, then Allow. */
export const rankOf = ({ pattern, allow }: Rule): number => pattern.length * 2 + (allow ? 1 : 0);

/** Between equals, the earlier line is the one reported. */
export function outranks(rule: Rule, other: Rule | null | undefined): boolean {
  return !other || (rankOf(rule) - rankOf(other) || other.line - rule.line) > 0;
}

/** The rule that decides a normalised path, if any does. */
export function winnerOn(path: string, rules: readonly Rule[]): Rule | null {
  if (path === ALWAYS_OPEN) return null;
  let winner: Rule | null = null;
  for (const rule of rules) if (outranks(rule, winner) && matches(rule.pattern, path)) winner = rule;
  return winner;
}

/** A value that starts with neither `/` nor `*` matches nothing. */
export function isUsable(bytes: Uint8Array, start: number): boolean {
  return start < bytes.length && (bytes[start] === SLASH || bytes[start] === STAR);
}

/**
 * A quick test on a usable rule's raw bytes, which spares decoding nearly all of them. False means that the rule
 * cannot match; true, that {@link matches} must decide.
 */
export function mayMatch(bytes: Uint8Array, start: number, path: string): boolean {
  let floating = bytes[start] === STAR;
  let at = floating ? 0 : 1;
  for (let i = start + 1; i < bytes.length; i++) {
    const byte = bytes[i]!;
    // The end of the value, or a character that normalising may change.
    if (byte < 38 || byte > 126) return true;
    if (byte === STAR) floating = true;
    else {
      while (floating && at < path.length && path.charCodeAt(at) !== byte) at++;
      if (at === path.length || path.charCodeAt(at++) !== byte) return false;
    }
  }
  return true;
}
