import { writeFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { Resvg } from '@resvg/resvg-js';
import sharp from 'sharp';
import type { RasterJob } from './raster.ts';

sharp.cache(false);
sharp.concurrency(1);

async function rasterise({ svg, zoom, paths }: RasterJob): Promise<void> {
  const options = { fitTo: { mode: 'zoom', value: zoom }, font: { loadSystemFonts: false } } as const;
  const { pixels, width, height } = new Resvg(svg, options).render();
  // sharp encodes in a third of resvg's time. Waiting for it also lets resvg's pixels be freed.
  const png = await sharp(pixels, { raw: { width, height, channels: 4 } })
    .png({ compressionLevel: 3 })
    .toBuffer();
  for (const path of paths) writeFileSync(path, png);
  parentPort!.postMessage(null);
}

let queue = Promise.resolve();
parentPort!.on('message', (job: RasterJob) => void (queue = queue.then(() => rasterise(job))));
