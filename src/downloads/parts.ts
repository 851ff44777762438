import type { SiteFile } from '../figures/paths.ts';

/** Cloudflare Pages refuses a larger file. A part of a table this size also has fewer rows than Excel can show. */
export const MAX_FILE_BYTES = 25 * 1024 * 1024;

/**
 * Packs items, in order, into as few runs as fit `room`, and names each run's file. If there are several, none
 * has the plain name, so that nobody takes a part for the whole. It holds one run at a time.
 */
export function* pack<Item>(
  name: string,
  items: Iterable<Item>,
  sizeOf: (item: Item) => number,
  room: number,
): Generator<[path: string, run: Item[]]> {
  let parts = 0;
  const nextPart = (): string => name.replace(/\.\w+$/, `-part${++parts}$&`);
  let run: Item[] = [];
  let size = 0;
  for (const item of items) {
    const bytes = sizeOf(item);
    if (size + bytes > room && run.length > 0) {
      yield [nextPart(), run];
      [run, size] = [[], 0];
    }
    run.push(item);
    size += bytes;
  }
  yield [parts > 0 ? nextPart() : name, run];
}

/** Pieces of text as one file or several, each of which opens and closes as the whole would. */
export function* inParts(
  name: string,
  pieces: Iterable<string>,
  { open = '', between = '', close = '' }: { open?: string; between?: string; close?: string },
): Generator<SiteFile> {
  const sizeOf = (piece: string): number => Buffer.byteLength(piece) + between.length;
  for (const [path, run] of pack(name, pieces, sizeOf, MAX_FILE_BYTES - Buffer.byteLength(open + close))) {
    yield { path, content: Buffer.from(open + run.join(between) + close) };
  }
}
