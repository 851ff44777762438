import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';

const MOST_WORKERS = 6;

/** An SVG to write as a PNG, at each of some absolute paths. */
export interface RasterJob {
  svg: string;
  zoom: number;
  paths: string[];
}

/** Turns SVG into PNG on the other cores, while the pages are rendered. */
export class Rasteriser {
  readonly #workers: Worker[] = [];
  #sent = 0;
  #done = 0;
  #failure: Error | undefined;
  #wake = (): void => {};

  add(job: RasterJob): void {
    // sharp asks for this, so that its libraries stay loaded until every thread has ended.
    if (this.#sent === 0) createRequire(import.meta.url)('sharp');
    const at = this.#sent++ % Math.min(availableParallelism(), MOST_WORKERS);
    this.#workers[at] ??= new Worker(new URL(`./worker${extname(import.meta.url)}`, import.meta.url))
      .on('message', () => (this.#done++, this.#wake()))
      .on('error', (error: Error) => ((this.#failure = error), this.#wake()));
    this.#workers[at].postMessage(job);
  }

  /** Resolves when every PNG is written. */
  async finished(): Promise<void> {
    while (!this.#failure && this.#done < this.#sent) await new Promise<void>((resolve) => (this.#wake = resolve));
    if (this.#failure) throw this.#failure;
  }

  /** Lets the threads finish first: ending one inside native code can take the process with it. */
  async close(): Promise<void> {
    await this.finished().catch(() => {});
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }
}
