import type { CrawlerLabel } from '../readings/crawler.ts';
import type { Group, Robots, Rule } from '../robots/index.ts';
import type { LlmsVerdict } from '../signals/llms.ts';
import type { Meant } from './spelling.ts';

/** A likely mistake as an edition stores it: no text from the site, so `tokens` holds only tokens that we measure. */
export interface MistakeNote {
  kind: string;
  lines: number[];
  tokens?: string[];
}

export type MistakeKind =
  | 'open-run'
  | 'managed-allow'
  | 'allow-undoes-disallow'
  | 'stray-characters'
  | 'rules-above-groups'
  | 'past-size-limit'
  | 'misspelt-token'
  | 'unread-token'
  | 'brand-for-token'
  | 'retired-token'
  | 'cancels-catch-all'
  | 'search-shut-out'
  | 'llms-hidden'
  | 'rule-without-slash';

export interface Evidence {
  body: Uint8Array;
  crawlers: readonly CrawlerLabel[];
  /** What the site answered at /llms.txt, when that is known. */
  llms?: LlmsVerdict;
}

/** What each finder is given. */
export interface Subject extends Evidence {
  robots: Robots;
  catchAll: Group;
  /** The crawlers that a group names. */
  named: Map<CrawlerLabel, Group>;
  /** The User-agent lines that look meant for a crawler. */
  suspects: { line: number; meant: Meant }[];
  /** The rule that closes the site, for each of those groups that has one. */
  closing: Map<Group, Rule>;
}

export type Finder = (subject: Subject) => MistakeNote | undefined;

const MAX_LINES = 5;

/** A note on the first few of these lines, or nothing when there are none. */
export function note(kind: MistakeKind, lines: number[], crawlers: CrawlerLabel[] = []): MistakeNote | undefined {
  if (lines.length === 0) return undefined;
  const first = [...new Set(lines)].sort((a, b) => a - b).slice(0, MAX_LINES);
  const tokens = [...new Set(crawlers.map(({ token }) => token))];
  return { kind, lines: first, ...(tokens.length > 0 && { tokens }) };
}

/** One note for all the crawlers that a mistake touches, each with the line that shows it. */
export function noteOn(kind: MistakeKind, hits: [CrawlerLabel, number][]): MistakeNote | undefined {
  return note(
    kind,
    hits.map(([, line]) => line),
    hits.map(([crawler]) => crawler),
  );
}
