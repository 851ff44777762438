import { isDeepStrictEqual } from 'node:util';
import type { Measured } from './batch.ts';
import type { EditionHeader, Row } from './edition.ts';
import { decodeRow } from './row-line.ts';
import { domainHash, readRows } from './store.ts';

export interface Difference {
  domain: string;
  what: string;
}

/** Advice on likely mistakes is no verdict, and may improve without a correction. */
const changedFields = (stored: Row, fresh: Row): string[] =>
  (Object.keys({ ...stored, ...fresh }) as (keyof Row)[]).filter(
    (field) => field !== 'mistakes' && !isDeepStrictEqual(stored[field], fresh[field]),
  );

/** The domains on which a stored edition and a new measurement disagree. */
export function differences(
  data: string,
  header: EditionHeader,
  measured: ReadonlyMap<string, Measured>,
): Difference[] {
  const found: Difference[] = [];
  const unseen = new Map(measured);
  for (const row of readRows(data, header)) {
    const { domain } = row;
    const fresh = unseen.get(domain);
    unseen.delete(domain);
    if (!fresh) found.push({ domain, what: 'not in the snapshot' });
    else if (fresh.outcome !== row.outcome)
      found.push({ domain, what: `${row.outcome} in the edition, ${fresh.outcome} in the snapshot` });
    else {
      const fields = changedFields(row, decodeRow(fresh.line));
      if (fields.length > 0) found.push({ domain, what: `differs in ${fields.join(', ')}` });
    }
  }
  const optedOut = new Set(header.optedOut);
  for (const { domain, outcome } of unseen.values()) {
    const listed = optedOut.delete(domainHash(domain));
    if (!listed) found.push({ domain, what: 'not in the edition' });
    else if (outcome !== 'opted-out')
      found.push({ domain, what: `opted-out in the edition, ${outcome} in the snapshot` });
  }
  return found.concat([...optedOut].map(() => ({ domain: 'A site that opted out', what: 'not in the snapshot' })));
}
