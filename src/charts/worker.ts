import { writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { parentPort } from 'node:worker_threads';
import { Resvg } from '@resvg/resvg-js';
import type { RasterJob } from './raster.ts';

let queue = Promise.resolve();

parentPort!.on('message', ({ svg, zoom, paths }: RasterJob) => {
  queue = queue.then(async () => {
    const png = new Resvg(svg, { fitTo: { mode: 'zoom', value: zoom }, font: { loadSystemFonts: false } })
      .render()
      .asPng();
    for (const path of paths) writeFileSync(path, png);
    // resvg's pixels are freed only between turns of the event loop.
    await setImmediate();
    parentPort!.postMessage(null);
  });
});
