/** A file's lines, split as the reader splits them: line n is at index n - 1. */
export const linesOf = (text: string): string[] => text.split(/\r\n|\r|\n/);

const MOST_QUOTED = 200;
/** Controls, and the characters that hide or reorder text. */
const UNSEEN = /(?! )[\p{Cc}\p{Cf}\p{Z}]/gu;

/** Text with every unseen character spelt out as JSON spells it, so that it can neither hide nor steer a terminal. */
export const printable = (text: string): string =>
  text.replace(UNSEEN, (unseen) =>
    unseen.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );

/** A line of a site's file, fit to show. */
export function quote(line: string): string {
  const shown = printable(line.slice(0, MOST_QUOTED).toWellFormed().replaceAll('\t', ' ')).trim();
  return line.length > MOST_QUOTED ? `${shown}…` : shown;
}
