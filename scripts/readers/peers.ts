import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { robotsParser } from './corpus.ts';

export type Question = [agent: string, url: string];

/** One file, and what to ask of it. */
export interface Trial {
  text: string;
  questions: Question[];
}

export interface Peer {
  name: string;
  /** Whether each question of each trial is allowed. */
  ask(trials: Trial[]): { version: string; answers: boolean[][] };
}

export const PROTEGO: Peer = {
  name: 'Protego',
  ask(trials) {
    const script = join(import.meta.dirname, 'protego_answers.py');
    const options = { input: JSON.stringify(trials), encoding: 'utf8', maxBuffer: Infinity } as const;
    return JSON.parse(execFileSync(process.env['PYTHON'] ?? 'python3', [script], options)) as ReturnType<Peer['ask']>;
  },
};

export const ROBOTS_PARSER: Peer = {
  name: 'robots-parser',
  ask: (trials) => ({
    version: (createRequire(import.meta.url)('robots-parser/package.json') as { version: string }).version,
    answers: trials.map(({ text, questions }) => {
      const robots = robotsParser(text);
      return questions.map(([agent, url]) => robots.isAllowed(url, agent) === true);
    }),
  }),
};
