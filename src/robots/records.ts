import { tokenAt } from './agents.ts';
import { AGENT, ALLOW, DISALLOW, kindOf, type Lines, offsetOf, OTHER, valueEnd } from './lines.ts';

/** A line that is neither User-agent, Allow nor Disallow, such as Sitemap or Content-Signal. */
export interface OtherRecord {
  line: number;
  /** In lower case; `#` for a comment, and empty for a line with no colon. */
  key: string;
  value: string;
}

/** A run of User-agent lines and what follows it, as written and before any merging. */
export interface Block {
  /** Empty for what stands above the first User-agent line. `token` is `*`, a name as written, or empty. */
  agents: { line: number; token: string }[];
  /** Every Allow and Disallow line, even an empty one. */
  rules: { line: number; allow: boolean }[];
  others: OtherRecord[];
}

const decoder = new TextDecoder();

/** The text of a User-agent, Allow or Disallow line's value. */
export function valueText(lines: Lines, index: number): string {
  return decoder.decode(lines.bytes.subarray(offsetOf(lines.entries[index]!), valueEnd(lines, index)));
}

function otherRecord(text: string, line: number): OtherRecord {
  if (text.startsWith('#')) return { line, key: '#', value: text.slice(1).trim() };
  const colon = text.indexOf(':');
  return { line, key: text.slice(0, Math.max(colon, 0)).trim().toLowerCase(), value: text.slice(colon + 1).trim() };
}

/** The file's structure. The first block is always the one above the first User-agent line. */
export function blocksOf(lines: Lines): Block[] {
  let block: Block = { agents: [], rules: [], others: [] };
  const blocks = [block];
  lines.entries.forEach((entry, index) => {
    const kind = kindOf(entry);
    const line = index + 1;
    if (kind === AGENT) {
      if (block.rules.length > 0 || blocks.length === 1) blocks.push((block = { agents: [], rules: [], others: [] }));
      block.agents.push({ line, token: tokenAt(lines, index) });
    } else if (kind === ALLOW || kind === DISALLOW) block.rules.push({ line, allow: kind === ALLOW });
    else if (kind === OTHER) block.others.push(otherRecord(valueText(lines, index), line));
  });
  return blocks;
}
