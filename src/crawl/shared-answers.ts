import type { Result } from './connection.ts';

export type Timed = Result & { time: string };

const MAX_BYTES = 32 * 2 ** 20;

/**
 * What came of recent requests to sites that other domains redirect to. A thousand domains may lead to one address,
 * which is then asked once, and none of them waits in line for it.
 */
export class SharedAnswers {
  /** Least recently used first. */
  readonly #recent = new Map<string, { result: Promise<Timed>; bytes: number }>();
  #bytes = 0;

  async get(key: string, request: () => Promise<Timed>): Promise<Timed> {
    const entry = this.#recent.get(key) ?? { result: request(), bytes: 0 };
    this.#recent.delete(key);
    this.#recent.set(key, entry);
    const result = await entry.result;
    if (entry.bytes === 0 && this.#recent.get(key) === entry) {
      entry.bytes =
        key.length + JSON.stringify(result.answer?.headers ?? {}).length + (result.answer?.body.length ?? 0);
      this.#bytes += entry.bytes;
      // The request was never made, because the visit that wanted it ran out of time.
      if (result.failure === 'not-recorded') this.#drop(key);
      for (const oldest of this.#recent.keys()) {
        if (this.#bytes <= MAX_BYTES) break;
        this.#drop(oldest);
      }
    }
    // A visit may drop the body of its own copy.
    return result.answer ? { ...result, answer: { ...result.answer } } : result;
  }

  clear(): void {
    this.#recent.clear();
    this.#bytes = 0;
  }

  #drop(key: string): void {
    this.#bytes -= this.#recent.get(key)!.bytes;
    this.#recent.delete(key);
  }
}
