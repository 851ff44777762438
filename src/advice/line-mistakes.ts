import { MAX_BYTES, type OtherRecord } from '../robots/index.ts';
import { type Finder, note } from './mistake.ts';

/** A key behind a second byte order mark, a non-breaking space or the like, which no crawler reads. */
const isHiddenKey = ({ key }: OtherRecord): boolean => /^[^ -~]{0,8}(?:user-agent|disallow)$/.test(key);

export const strayCharacters: Finder = ({ robots }) =>
  note(
    'stray-characters',
    robots.blocks().flatMap(({ others }) => others.filter(isHiddenKey).map(({ line }) => line)),
  );

export const rulesAboveGroups: Finder = ({ robots, catchAll, closing }) => {
  const { rules, others } = robots.blocks()[0]!;
  if (rules.length === 0 || others.some(isHiddenKey) || closing.has(catchAll)) return undefined;
  const repeated = new Set(catchAll.rules().map(({ line }) => robots.value(line)));
  const isLost = (value: string): boolean => /^[/*]/.test(value) && !repeated.has(value);
  return note(
    'rules-above-groups',
    rules.filter(({ allow, line }) => !allow && isLost(robots.value(line))).map(({ line }) => line),
  );
};

export const pastSizeLimit: Finder = ({ body }) =>
  body.length > MAX_BYTES ? { kind: 'past-size-limit', lines: [] } : undefined;

/** Only in the groups that a measured crawler follows, and that do not close the site anyway. */
export const ruleWithoutSlash: Finder = ({ robots, catchAll, named, closing }) => {
  const open = [catchAll, ...named.values()].filter((group) => !closing.has(group));
  const followed = new Set(open.flatMap((group) => group.agentLines));
  const lines: number[] = [];
  for (const { agents, rules } of robots.blocks()) {
    if (!agents.some(({ line }) => followed.has(line))) continue;
    for (const { allow, line } of rules) if (!allow && /^[^/*]/.test(robots.value(line))) lines.push(line);
  }
  return note('rule-without-slash', lines);
};
