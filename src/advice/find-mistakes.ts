import { CATCH_ALL } from '../readings/crawler.ts';
import { closingRule } from '../readings/read.ts';
import type { Robots } from '../robots/index.ts';
import { allowUndoesDisallow, cancelsCatchAll, llmsHidden, openRun, searchShutOut } from './group-mistakes.ts';
import { pastSizeLimit, rulesAboveGroups, ruleWithoutSlash, strayCharacters } from './line-mistakes.ts';
import type { Evidence, Finder, MistakeNote, Subject } from './mistake.ts';
import { brandForToken, misspeltToken, retiredToken, unreadToken } from './name-mistakes.ts';
import { meantBy } from './spelling.ts';

/** The gravest first. */
const FINDERS: Finder[] = [
  openRun,
  allowUndoesDisallow,
  strayCharacters,
  rulesAboveGroups,
  pastSizeLimit,
  misspeltToken,
  unreadToken,
  brandForToken,
  retiredToken,
  cancelsCatchAll,
  searchShutOut,
  llmsHidden,
  ruleWithoutSlash,
];

/** Where a file probably does not do what its writer meant: at most one note of each kind. */
export function findMistakes(robots: Robots, evidence: Evidence): MistakeNote[] {
  const subject: Subject = {
    ...evidence,
    robots,
    catchAll: robots.group(CATCH_ALL),
    named: new Map(),
    closing: new Map(),
    suspects: [],
  };
  for (const { agents } of robots.blocks()) {
    for (const { line, token } of agents) {
      const meant = token === CATCH_ALL ? null : meantBy(robots.value(line), token, evidence.crawlers);
      if (meant) subject.suspects.push({ line, meant });
    }
  }
  for (const crawler of evidence.crawlers) {
    const group = robots.group(crawler.token);
    if (group.kind === 'named') subject.named.set(crawler, group);
  }
  for (const group of [subject.catchAll, ...subject.named.values()]) {
    const rule = closingRule(group);
    if (rule) subject.closing.set(group, rule);
  }
  return FINDERS.map((find) => find(subject)).filter((found) => found !== undefined);
}
