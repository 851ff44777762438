import { UserError } from '../user-error.ts';

/**
 * The most comparisons spent on one file. Setting every wildcard pattern against every path is quadratic at worst,
 * whatever the method, so a file written to defeat the tree is refused rather than guessed at.
 */
const MAX_STEPS = 60_000_000;

export class TooIntricateError extends UserError {
  constructor() {
    super('This robots.txt has too many overlapping wildcard rules to compare. Use fewer rules with a * in them.');
  }
}

const STAR = '*';

interface Branch<T> {
  /** A run of literal characters, or {@link STAR}. */
  label: string;
  /** Literal branches, each with a different first character. */
  children: Branch<T>[] | undefined;
  star: Branch<T> | undefined;
  /** Those of the patterns that end here. */
  values: T[] | undefined;
  /** The number of the last search that came here. */
  reached: number;
}

function branch<T>(label: string): Branch<T> {
  return { label, children: undefined, star: undefined, values: undefined, reached: 0 };
}

function childAt<T>({ children }: Branch<T>, text: string, at: number): Branch<T> | undefined {
  const code = text.charCodeAt(at);
  return children?.find(({ label }) => label.charCodeAt(0) === code);
}

function sharedLength(label: string, text: string, at: number): number {
  const most = Math.min(label.length, text.length - at);
  let length = 0;
  while (length < most && label.charCodeAt(length) === text.charCodeAt(at + length)) length++;
  return length;
}

/** The branch that a literal leads to, made if need be. */
function grow<T>(from: Branch<T>, literal: string): Branch<T> {
  for (let at = 0; at < literal.length; at += from.label.length) {
    let child = childAt(from, literal, at);
    if (!child) (from.children ??= []).push((child = branch(literal.slice(at))));
    const shared = sharedLength(child.label, literal, at);
    if (shared < child.label.length) {
      const rest = { ...child, label: child.label.slice(shared) };
      Object.assign(child, branch(child.label.slice(0, shared)), { children: [rest] });
    }
    from = child;
  }
  return from;
}

/** A radix tree of normalised patterns, which finds all that match a path without trying each. */
export class PatternTree<T> {
  readonly #root = branch<T>('');
  #searches = 0;
  #steps = 0;

  add(pattern: string, value: T): void {
    const [head, ...literals] = pattern.split(/\*+/);
    let end = grow(this.#root, head!);
    for (const literal of literals) end = grow((end.star ??= branch(STAR)), literal);
    (end.values ??= []).push(value);
  }

  /** Calls back with the value of each pattern that matches. Throws {@link TooIntricateError} past the limit. */
  search(normalisedPath: string, found: (value: T) => void): void {
    // A normalised path holds no `$`, so with one at its end an anchor is a literal like any other.
    const path = `${normalisedPath}$`;
    const search = ++this.#searches;
    const stars: [star: Branch<T>, from: number][] = [];

    const reach = (here: Branch<T>, at: number): void => {
      // The first arrival is the earliest in the path, and so leaves a star the most to match.
      if (here.reached === search) return;
      here.reached = search;
      if (here.values) this.#spend(here.values.length * 8);
      here.values?.forEach(found);
      if (here.star) stars.push([here.star, at]);
    };
    const follow = (next: Branch<T> | undefined, at: number): void => {
      while (next && next.label.length <= path.length - at) {
        const shared = sharedLength(next.label, path, at);
        this.#spend(shared + (next.children?.length ?? 0) / 4);
        if (shared < next.label.length) return;
        reach(next, (at += shared));
        next = childAt(next, path, at);
      }
    };

    follow(this.#root, 0);
    for (let entry = stars.pop(); entry; entry = stars.pop()) {
      const [star, from] = entry;
      reach(star, from);
      for (const child of star.children ?? []) {
        const first = child.label.charCodeAt(0);
        const last = path.length - child.label.length;
        let at = from;
        for (; at <= last && (child.children || child.reached !== search); at++) {
          if (path.charCodeAt(at) === first) follow(child, at);
        }
        this.#spend(2 + (at - from) / 4);
      }
    }
  }

  #spend(steps: number): void {
    if ((this.#steps += steps) > MAX_STEPS) throw new TooIntricateError();
  }
}
