import { ownPath } from '../../src/readings/own-paths.ts';
import { ORDINARY_PAGES } from '../../src/readings/reading.ts';
import { parseRobots } from '../../src/robots/index.ts';
import { type Cause, CAUSES } from './causes.ts';
import { ORIGIN, TOKENS } from './corpus.ts';
import type { Peer, Question, Trial } from './peers.ts';
import type { Case, Rewrite } from './rewrites.ts';

const FILES_AT_ONCE = 1000;

const TOGETHER: Cause = {
  cause: 'Several causes at once',
  explanation: 'No one rewrite ends the disagreement, but all of them together do.',
  rewrite: (original) => CAUSES.reduce((rewritten, { rewrite }) => rewrite(rewritten), original),
};
const UNEXPLAINED = {
  cause: 'Unexplained',
  explanation: 'No rewrite that we tried ends the disagreement.',
  rewrite: undefined,
};

interface Disagreement extends Case {
  file: number;
  ours: boolean;
}

export interface PeerComparison {
  name: string;
  version: string;
  disagreements: number;
  files: number;
  causes: { cause: string; explanation: string; answers: number; files: number }[];
}

/** Every crawler on the ordinary pages, and GPTBot on the first paths that its own rules list. */
export function trialOf(body: Uint8Array): Trial & { ours: boolean[] } {
  const robots = parseRobots(body);
  const listed = robots.group('GPTBot').rules().slice(0, 20).map(ownPath);
  const questions = TOKENS.flatMap((agent) =>
    [...new Set([...ORDINARY_PAGES, ...(agent === 'GPTBot' ? listed : [])])].map((path): Question => [
      agent,
      ORIGIN + path,
    ]),
  );
  const ours = questions.map((question) => robots.isAllowed(...question));
  return { text: new TextDecoder().decode(body), questions, ours };
}

const ourRule = ({ text, agent, url }: Case): string => JSON.stringify(parseRobots(text).explain(agent, url));

/** The disagreements that a rewrite ends: we decide by the same line as before, and the peer now agrees. */
function endedBy(rewrite: Rewrite, peer: Peer, open: Disagreement[]): Set<Disagreement> {
  const tests = open
    .map((original) => ({ original, rewritten: rewrite(original) }))
    .filter(({ original, rewritten }) => rewritten !== original && ourRule(rewritten) === ourRule(original));
  const batches = [...Map.groupBy(tests, ({ rewritten }) => rewritten.text)];
  const { answers } = peer.ask(
    batches.map(([text, batch]) => ({ text, questions: batch.map(({ rewritten: { agent, url } }) => [agent, url]) })),
  );
  const agreed = batches.flatMap(([, batch], at) =>
    batch.filter(({ original }, i) => answers[at]![i] === original.ours),
  );
  return new Set(agreed.map(({ original }) => original));
}

const filesOf = (some: Disagreement[]): number => new Set(some.map(({ file }) => file)).size;

export function compareWith(peer: Peer, trials: ReturnType<typeof trialOf>[]): PeerComparison {
  const all: Disagreement[] = [];
  for (let first = 0; first < trials.length; first += FILES_AT_ONCE) {
    const batch = trials.slice(first, first + FILES_AT_ONCE);
    const { answers } = peer.ask(batch);
    batch.forEach(({ text, questions, ours }, at) =>
      questions.forEach(([agent, url], i) => {
        if (answers[at]![i] !== ours[i]) all.push({ file: first + at, text, agent, url, ours: ours[i]! });
      }),
    );
  }

  let open = all;
  const causes: PeerComparison['causes'] = [];
  for (const one of [...CAUSES, TOGETHER, UNEXPLAINED]) {
    const ended = one.rewrite ? endedBy(one.rewrite, peer, open) : new Set(open);
    open = open.filter((disagreement) => !ended.has(disagreement));
    const { cause, explanation } = one;
    if (ended.size > 0) causes.push({ cause, explanation, answers: ended.size, files: filesOf([...ended]) });
  }
  causes.sort((a, b) => b.answers - a.answers);
  return { name: peer.name, version: peer.ask([]).version, disagreements: all.length, files: filesOf(all), causes };
}
