import { crc32, deflateRawSync } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import type { SiteFile } from '../figures/paths.ts';
import type { Dataset } from './dataset.ts';
import { MAX_FILE_BYTES, pack } from './parts.ts';

const DEFLATE = 8;
/** More than a member's headers take, or the archive's own. */
const HEADER_BYTES = 1024;

export interface Member {
  path: string;
  size: number;
  crc: number;
  deflated: Uint8Array<ArrayBuffer>;
}

/** Compresses a file as it is written, so that only the compressed copy is kept. Node's zlib is the faster by far. */
export const memberOf = ({ path, content }: SiteFile): Member => ({
  path,
  size: Buffer.byteLength(content),
  crc: crc32(content),
  deflated: deflateRawSync(content, { level: 3 }),
});

function archive(members: Member[], { name, updated }: Dataset): Buffer {
  // A ZIP holds a local time with no zone, so local noon gives the same bytes everywhere. It can hold no year before 1980.
  const mtime = new Date(`${updated < '1980' ? '1980-01-01' : updated}T12:00:00`);
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const { path, size, crc, deflated } of members) {
    const file: ZipInputFile = { filename: `${name}/${path}`, size, crc, compression: DEFLATE, mtime };
    zip.add(file);
    file.ondata!(null, deflated, true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

/** One archive or, if that would be too large, several whole ones that unpack into the same folder. */
export function* zipFiles(dataset: Dataset, members: Member[]): Generator<SiteFile> {
  const sizeOf = ({ deflated }: Member): number => deflated.length + HEADER_BYTES;
  for (const [path, run] of pack(`${dataset.name}.zip`, members, sizeOf, MAX_FILE_BYTES - HEADER_BYTES)) {
    yield { path, content: archive(run, dataset) };
  }
}
