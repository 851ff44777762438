import { parentPort, workerData } from 'node:worker_threads';
import type { Draft } from '../snapshots/draft.ts';
import { type Job, measureBatch } from './batch.ts';

parentPort!.on('message', (drafts: Draft[]) => parentPort!.postMessage(measureBatch(drafts, workerData as Job)));
