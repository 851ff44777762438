import type { Page } from 'playwright';
import { median } from '../../src/stats/median.ts';

/** Presses each key in the focused control. Gives the median milliseconds from its going down to the end of the next frame. */
export async function keyToPaint(page: Page, keys: string[]): Promise<number> {
  const times: number[] = [];
  for (const key of keys) {
    const timer = await page.evaluateHandle(() => ({
      done: new Promise<number>((resolve) => {
        const painted = (start: number): void => void setTimeout(() => resolve(performance.now() - start));
        const typed = (start: number): void =>
          addEventListener('input', () => requestAnimationFrame(() => painted(start)), { once: true });
        addEventListener('keydown', ({ timeStamp }) => typed(timeStamp), { once: true });
      }),
    }));
    await page.keyboard.press(key);
    times.push(await timer.evaluate(({ done }) => done));
  }
  return median(times);
}
