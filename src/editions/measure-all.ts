import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Draft } from '../snapshots/draft.ts';
import type { Job, Measured } from './batch.ts';
import { type Slot, Threads } from './threads.ts';

const BATCH_VISITS = 100;
const BATCH_BYTES = 2 ** 22;
/** Results wait here for the batches before them. */
const MAX_PENDING = 32;

type Drafts = Iterable<Draft> | AsyncIterable<Draft>;

/** Shows how far a long job has come. `end` comes before anything else is printed. */
export interface Progress {
  update(done: number, total?: number, note?: string): void;
  end(): void;
}

export interface MeasureOptions extends Job {
  /** How many domains to expect, when that is known. */
  total?: number;
  progress?: Progress;
  onRecords?: (records: Uint8Array) => void;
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
export async function measureAll(
  drafts: Drafts,
  { total, progress, onRecords, ...job }: MeasureOptions,
): Promise<Map<string, Measured>> {
  const measured = new Map<string, Measured>();
  const pending: Slot[] = [];
  const threads = new Threads(job);
  async function collect(): Promise<void> {
    const result = await threads.resultOf(pending.shift()!);
    for (const one of result.measured) measured.set(one.domain, one);
    onRecords?.(result.records);
    progress?.update(measured.size, total);
  }

  try {
    let seen = 0;
    for await (const batch of batchesOf(drafts)) {
      threads.growFor(total ?? (seen += batch.length));
      pending.push(threads.measure(batch));
      // Lets the threads' results and Ctrl-C in.
      await nextTurn();
      while (pending[0]?.result || pending.length > MAX_PENDING) await collect();
    }
    while (pending.length > 0) await collect();
    return measured;
  } finally {
    progress?.end();
    await threads.stop();
  }
}
