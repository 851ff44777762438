/** A likely mistake as an edition stores it: no text from the site, so `tokens` holds only tokens that we measure. */
export interface MistakeNote {
  kind: string;
  lines: number[];
  tokens?: string[];
}
