import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import type { Exchange } from '../snapshots/visit.ts';

/** Exchanges by domain, in a scratch file, because a large panel's bodies do not fit in memory. */
export class Shelf {
  readonly #fd: number;
  readonly #places = new Map<string, [start: number, length: number]>();
  #end = 0;

  constructor(path: string) {
    this.#fd = openSync(path, 'w+');
  }

  /** Replaces what is held for a domain. */
  put(domain: string, exchanges: Exchange[]): void {
    this.#places.delete(domain);
    if (exchanges.length === 0) return;
    const bytes = serialize(exchanges);
    writeFileSync(this.#fd, bytes);
    this.#places.set(domain, [this.#end, bytes.length]);
    this.#end += bytes.length;
  }

  get(domain: string): Exchange[] | undefined {
    const place = this.#places.get(domain);
    if (!place) return undefined;
    const bytes = Buffer.allocUnsafe(place[1]);
    readSync(this.#fd, bytes, { position: place[0] });
    return deserialize(bytes) as Exchange[];
  }

  close(): void {
    closeSync(this.#fd);
  }
}
