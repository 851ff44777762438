import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Draft } from '../snapshots/draft.ts';
import { type BatchResult, type Job, measureBatch, type Measured } from './batch.ts';

const BATCH_VISITS = 100;
const BATCH_BYTES = 2 ** 22;
/** A thread takes about as long to start as this many batches take to measure. */
const BATCHES_A_THREAD = 12;
const MAX_THREADS = 8;
/** How many batches a thread may have waiting, so that it is never idle while this one measures. */
const QUEUE = 3;

type Drafts = Iterable<Draft> | AsyncIterable<Draft>;
/** A batch's place in the output, filled when it has been measured. */
type Slot = { result?: BatchResult };

export interface MeasureOptions extends Job {
  onRecords?: (records: Uint8Array) => void;
  onProgress?: (done: number) => void;
}

async function* batchesOf(drafts: Drafts): AsyncGenerator<Draft[]> {
  let batch: Draft[] = [];
  let bytes = 0;
  for await (const draft of drafts) {
    batch.push(draft);
    for (const exchange of draft.exchanges) bytes += 'answer' in exchange ? (exchange.answer?.body.length ?? 0) : 0;
    if (batch.length < BATCH_VISITS && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  yield batch;
}

/** Measures visits on all the cores, this thread included. The last visit of a domain counts; records keep their order. */
export async function measureAll(drafts: Drafts, options: MeasureOptions): Promise<Map<string, Measured>> {
  const job: Job = { crawlers: options.crawlers, recordAs: options.recordAs };
  const measured = new Map<string, Measured>();
  const threads: { worker: Worker; waiting: Slot[] }[] = [];
  const slots: Slot[] = [];
  let failure: unknown;
  let wake = (): void => {};

  function startThread(): void {
    const worker = new Worker(new URL(`worker${extname(import.meta.url)}`, import.meta.url), { workerData: job });
    const waiting: Slot[] = [];
    worker.on('message', (result: BatchResult) => ((waiting.shift()!.result = result), wake()));
    worker.on('error', (error) => ((failure = error), wake()));
    threads.push({ worker, waiting });
  }

  /** Takes in finished batches, in order, and waits until no more than `most` are outstanding. */
  async function collect(most: number): Promise<void> {
    await nextTurn();
    for (;;) {
      if (failure) throw failure;
      while (slots[0]?.result) {
        const result = slots.shift()!.result!;
        for (const one of result.measured) measured.set(one.domain, one);
        options.onRecords?.(result.records);
        options.onProgress?.(measured.size);
      }
      if (slots.length <= most) return;
      await new Promise<void>((resolve) => (wake = resolve));
    }
  }

  try {
    const spare = Math.min(availableParallelism(), MAX_THREADS) - 1;
    let batches = 0;
    for await (const batch of batchesOf(drafts)) {
      if (threads.length < spare && ++batches % BATCHES_A_THREAD === 0) startThread();
      const slot: Slot = {};
      slots.push(slot);
      const thread = threads.find(({ waiting }) => waiting.length < QUEUE);
      thread?.waiting.push(slot);
      if (thread) thread.worker.postMessage(batch);
      else slot.result = measureBatch(batch, job);
      await collect(MAX_THREADS * QUEUE * 2);
    }
    await collect(0);
    return measured;
  } finally {
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}
