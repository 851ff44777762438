import { EventEmitter, once } from 'node:events';
import { getCompileCacheDir } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname, extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Draft } from '../snapshots/draft.ts';
import { type BatchResult, type Job, measureBatch } from './batch.ts';

const MAX_THREADS = 8;
/** A thread takes about as long to start as this many visits take to measure. */
const VISITS_A_THREAD = 1200;
/** How many batches a thread may have waiting, so that it is never idle while the main one measures. */
const QUEUE = 3;

/** Filled when its batch has been measured. */
export interface Slot {
  result?: BatchResult;
}

/** The worker threads that help the main one to measure. */
export class Threads {
  readonly #job: Job;
  readonly #threads: { worker: Worker; waiting: Slot[] }[] = [];
  readonly #events = new EventEmitter();
  readonly #spare = Math.min(availableParallelism(), MAX_THREADS) - 1;
  #failure: unknown;

  constructor(job: Job) {
    this.#job = job;
  }

  /** Starts as many as this number of visits repays. */
  growFor(visits: number): void {
    while (this.#threads.length < Math.min(this.#spare, Math.floor(visits / VISITS_A_THREAD))) {
      const cache = getCompileCacheDir();
      const worker = new Worker(new URL(`worker${extname(import.meta.url)}`, import.meta.url), {
        workerData: this.#job,
        // Left to its defaults, each heap grows far past what it holds. The densest llms.txt fits in this.
        resourceLimits: { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1024 },
        env: { ...process.env, ...(cache && { NODE_COMPILE_CACHE: dirname(cache) }) },
      });
      const waiting: Slot[] = [];
      worker.on('message', (result: BatchResult) => {
        waiting.shift()!.result = result;
        this.#events.emit('result');
      });
      worker.on('error', (error) => {
        this.#failure = error;
        this.#events.emit('result');
      });
      this.#threads.push({ worker, waiting });
    }
  }

  /** Hands a batch to a thread that has room for it, or else measures it now. */
  measure(batch: Draft[]): Slot {
    if (this.#failure) throw this.#failure;
    const thread = this.#threads.find(({ waiting }) => waiting.length < QUEUE);
    if (!thread) return { result: measureBatch(batch, this.#job) };
    const slot: Slot = {};
    thread.waiting.push(slot);
    thread.worker.postMessage(batch);
    return slot;
  }

  async resultOf(slot: Slot): Promise<BatchResult> {
    while (!slot.result && !this.#failure) await once(this.#events, 'result');
    if (!slot.result) throw this.#failure;
    return slot.result;
  }

  async stop(): Promise<void> {
    await Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
  }
}
