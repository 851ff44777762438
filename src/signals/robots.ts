import { MAX_BYTES, type Robots, TRAINING_USAGE } from '../robots/index.ts';

export const CONTENT_SIGNAL_KEYS = ['search', 'ai-input', 'ai-train'] as const;
export const CONTENT_USAGE_KEYS = ['train-ai', 'search'] as const;
export type Preference = 'yes' | 'no';

/** What a robots.txt says beside its rules. Only known words are kept, so no site's text is. */
export interface Signals {
  /** Present when there is a Content-Signal line. Holds the site-wide values; in a conflict, `no`. */
  contentSignal?: Partial<Record<(typeof CONTENT_SIGNAL_KEYS)[number], Preference>>;
  /** The same for the IETF's draft Content-Usage line. */
  contentUsage?: Partial<Record<(typeof CONTENT_USAGE_KEYS)[number], Preference>>;
  /** The comment that opens the Content Signals Policy. */
  preamble?: true;
  /** The first and last line of Cloudflare's managed block. */
  managed?: [number, number];
  /** An RSL `License` line with an absolute URL. */
  license?: true;
  /** Present when a group names `__usage_ai-training`: whether it allows the home page. */
  trainingUsage?: Preference;
  /** Any line mentions llms.txt. */
  mentionsLlms?: true;
}

const PREAMBLE = 'as a condition of accessing this website, you agree to abide by the';
const LLMS = /llms\.txt/i;
const decoder = new TextDecoder();

/** Decodes only around an `s.t`, since decoding every file for this one question would cost more than reading it. */
function mentionsLlms(body: Uint8Array): boolean {
  for (let at = 4, end = Math.min(body.length, MAX_BYTES) - 3; at < end; at++) {
    if (body[at] !== 46 || (body[at - 1]! | 32) !== 115 || (body[at + 1]! | 32) !== 116) continue;
    if (LLMS.test(decoder.decode(body.subarray(at - 4, at + 4)))) return true;
  }
  return false;
}

/** Adds a line's `key=value` pairs. A line that opens with a narrower path than `/` is not site-wide. */
function addPreferences(
  into: Record<string, Preference>,
  value: string,
  keys: readonly string[],
  words: [yes: string, no: string],
): void {
  if (/^\/\S/.test(value)) return;
  for (const pair of value.replace(/^\/\s/, '').split(',')) {
    const [key = '', word] = pair.split('=').map((part) => part.trim());
    if (!keys.includes(key)) continue;
    if (word === words[1]) into[key] = 'no';
    else if (word === words[0]) into[key] ??= 'yes';
  }
}

/** The signals in a file, or nothing when it has none. */
export function signalsOf(robots: Robots, body: Uint8Array): Signals | undefined {
  const signals: Signals = {};
  let comment = '';
  for (const block of robots.blocks()) {
    for (const { key, value, line } of block.others) {
      if (key === '#') {
        const text = value.toLowerCase();
        // The preamble's first sentence may wrap anywhere.
        comment = PREAMBLE.startsWith(comment) && comment ? `${comment} ${text}` : text;
        if (!PREAMBLE.startsWith(comment) && !comment.startsWith(PREAMBLE)) comment = text;
        if (comment.startsWith(PREAMBLE)) signals.preamble = true;
        if (text.startsWith('begin cloudflare managed content')) signals.managed ??= [line, line];
        if (text.startsWith('end cloudflare managed content') && signals.managed) signals.managed[1] = line;
      } else if (key === 'content-signal') {
        addPreferences((signals.contentSignal ??= {}), value.toLowerCase(), CONTENT_SIGNAL_KEYS, ['yes', 'no']);
      } else if (key === 'content-usage') {
        addPreferences((signals.contentUsage ??= {}), value, CONTENT_USAGE_KEYS, ['y', 'n']);
      } else if (key === 'license' && /^https?:\/\/\S/i.test(value)) signals.license = true;
    }
  }
  const usage = robots.group(TRAINING_USAGE);
  if (usage.kind === 'named') signals.trainingUsage = usage.allows('/') ? 'yes' : 'no';
  if (mentionsLlms(body)) signals.mentionsLlms = true;
  return Object.keys(signals).length > 0 ? signals : undefined;
}
