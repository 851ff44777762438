import { PassThrough, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';

/** We ask for gzip alone, but some servers send what they have. Other labels, such as `UTF-8`, are no encoding. */
const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

/** Why a body ended: it is whole, it passed the limit, or it could not be decoded. */
export type Ending = 'whole' | 'limit' | 'corrupt';

/** Gathers a body as it arrives, decompressing no more of it than `limit` bytes. `onEnd` may be called twice. */
export class Body {
  readonly #limit: number;
  readonly #decoder: Transform;
  readonly #onEnd: (ending: Ending) => void;
  readonly #chunks: Buffer[] = [];
  #size = 0;
  #received = 0;
  #cut = false;

  constructor(encoding: string | undefined, limit: number, onEnd: (ending: Ending) => void) {
    this.#limit = limit;
    this.#onEnd = onEnd;
    this.#decoder = DECODERS.get(encoding?.trim().toLowerCase() ?? '')?.() ?? new PassThrough();
    this.#decoder
      .on('data', (chunk: Buffer) => {
        this.#chunks.push(chunk);
        if ((this.#size += chunk.length) > limit) this.#stop('limit');
      })
      .on('end', () => onEnd(this.#cut ? 'corrupt' : 'whole'))
      .on('error', () => onEnd('corrupt'));
  }

  write(chunk: Buffer): void {
    if (!this.#decoder.writable) return;
    this.#decoder.write(chunk);
    // A compressed stream can go on for ever and yield nothing, so what is received has a limit too.
    this.#cut = (this.#received += chunk.length) > 2 * this.#limit;
    if (this.#cut) this.#decoder.end();
  }

  end(): void {
    if (this.#received === 0) this.#stop('whole');
    else if (this.#decoder.writable) this.#decoder.end();
  }

  /** What has been decoded, up to the limit. Nothing more is gathered. */
  take(): Uint8Array {
    this.#decoder.destroy();
    return Buffer.concat(this.#chunks, Math.min(this.#size, this.#limit));
  }

  #stop(ending: Ending): void {
    this.#decoder.destroy();
    this.#onEnd(ending);
  }
}
