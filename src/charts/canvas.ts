import type { Mark, Tone } from '../figures/figure.ts';
import { escapeMarkup } from './markup.ts';
import { COLOURS, TONES } from './palette.ts';
import { type Face, type Outline, outline, OUTLINE_SIZE } from './type.ts';

export interface TextStyle {
  size: number;
  face?: Face;
  colour?: string;
  /** `x` is then the text's left edge (the default), right edge or middle. */
  align?: 'left' | 'right' | 'centre';
}

/** Digits stand alone, so that ten outlines make every number. No word is long enough to overrun a line. */
const PIECES = /[\d%]|[^\d%\s]{1,20}/gu;
const SPACE = 0.26;
const round = (value: number): number => Math.round(value * 10) / 10;

/** An SVG image under construction. Text is drawn from its top left corner, as outlines. */
export class Canvas {
  readonly width: number;
  readonly #parts: string[] = [];
  readonly #defs = new Map<Outline | Tone, { id: string; markup: string }>();

  constructor(width: number) {
    this.width = width;
  }

  add(markup: string): void {
    this.#parts.push(markup);
  }

  /** The attributes that paint a shape as a mark. */
  paint(mark: Mark, tone: Tone): string {
    const colour = TONES[tone];
    if (mark === 'solid' || mark === 'pale') return `fill="${colour}"${mark === 'pale' ? ' fill-opacity=".28"' : ''}`;
    if (mark !== 'hatched') return `fill="none" stroke="${mark === 'none' ? COLOURS.rule : colour}"`;
    const id = this.#define(
      tone,
      (name) =>
        `<pattern id="${name}" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M0 0h1.5v4H0z" fill="${colour}"/></pattern>`,
    );
    return `fill="url(#${id})" stroke="${colour}"`;
  }

  box(x: number, y: number, width: number, height: number, mark: Mark, tone: Tone): void {
    const inset = mark === 'solid' || mark === 'pale' || width < 1.5 ? 0 : 0.5;
    const [left, top, wide, tall] = [x + inset, y + inset, width - 2 * inset, height - 2 * inset].map(round);
    this.add(`<rect x="${left}" y="${top}" width="${wide}" height="${tall}" ${this.paint(mark, tone)}/>`);
  }

  rule(x1: number, y1: number, x2: number, y2: number, colour = COLOURS.rule, width = 1): void {
    this.add(
      `<path d="M${round(x1)} ${round(y1)}L${round(x2)} ${round(y2)}" stroke="${colour}" stroke-width="${width}"/>`,
    );
  }

  async measure(text: string, { size, face = 'regular' }: TextStyle): Promise<number> {
    return ((await this.#set(text, face)).width * size) / OUTLINE_SIZE;
  }

  /** Draws one line and gives its width. A line that the image's edge would clip is a bug. */
  async text(text: string, x: number, y: number, style: TextStyle): Promise<number> {
    const { size, face = 'regular', colour = COLOURS.ink, align } = style;
    const line = await this.#set(text, face);
    const width = (line.width * size) / OUTLINE_SIZE;
    const left = x - (align === 'right' ? width : align === 'centre' ? width / 2 : 0);
    if (left < 0 || left + width > this.width) throw new Error(`A chart's edge would clip "${text}".`);
    const uses = line.pieces.map(
      ([piece, at]) =>
        `<use href="#${this.#define(piece, (id) => `<path id="${id}" d="${piece.path}"/>`)}" x="${round(at)}"/>`,
    );
    this.add(
      `<g transform="translate(${round(left)} ${round(y)})scale(${size / OUTLINE_SIZE})" fill="${colour}">${uses.join('')}</g>`,
    );
    return width;
  }

  /** Breaks text into lines no wider than `width`. */
  async wrap(text: string, width: number, style: TextStyle): Promise<string[]> {
    const lines: string[] = [];
    let used = Infinity;
    for (const word of text.match(/\S+/g) ?? []) {
      const whole = (await this.measure(word, style)) <= width;
      for (const [index, part] of (whole ? [word] : [...word]).entries()) {
        const [gap, wide] = [index === 0 ? ' ' : '', await this.measure(part, style)];
        used += (gap ? SPACE * style.size : 0) + wide;
        if (used <= width) lines[lines.length - 1] += gap + part;
        else {
          lines.push(part);
          used = wide;
        }
      }
    }
    return lines;
  }

  /** Draws wrapped text and gives the `y` below it. */
  async paragraph(text: string, x: number, y: number, width: number, style: TextStyle): Promise<number> {
    for (const line of await this.wrap(text, width, style)) {
      await this.text(line, x, y, style);
      y += style.size * (style.face === 'serif' ? 1.16 : 1.32);
    }
    return y;
  }

  /** The finished image, with an accessible name and description. */
  svg(height: number, title: string, description: string): string {
    const size = `width="${this.width}" height="${height}"`;
    return [
      `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${this.width} ${height}" role="img" aria-labelledby="title" aria-describedby="desc">`,
      `<title id="title">${escapeMarkup(title)}</title><desc id="desc">${escapeMarkup(description)}</desc>`,
      `<defs>${[...this.#defs.values()].map(({ markup }) => markup).join('')}</defs>`,
      `<rect ${size} fill="${COLOURS.paper}"/>${this.#parts.join('')}</svg>\n`,
    ].join('');
  }

  #define(key: Outline | Tone, markupOf: (id: string) => string): string {
    let entry = this.#defs.get(key);
    if (!entry) {
      const id = `d${this.#defs.size}`;
      this.#defs.set(key, (entry = { id, markup: markupOf(id) }));
    }
    return entry.id;
  }

  async #set(text: string, face: Face): Promise<{ pieces: [Outline, number][]; width: number }> {
    const pieces: [Outline, number][] = [];
    let [width, end] = [0, 0];
    for (const { 0: word, index } of text.matchAll(PIECES)) {
      if (index > end) width += SPACE * OUTLINE_SIZE;
      const piece = await outline(word, face);
      pieces.push([piece, width]);
      width += piece.width;
      end = index + word.length;
    }
    return { pieces, width };
  }
}
