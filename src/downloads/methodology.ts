import type { Edition } from '../editions/edition.ts';
import { ORDINARY_PAGES } from '../readings/reading.ts';
import { MAX_BYTES } from '../robots/index.ts';
import * as meanings from './meanings.ts';

const READER = [
  'Files are read by RFC 9309, and as Google’s open-source parser reads them where the RFC is silent.',
  'Misspelt keys and missing colons that Google accepts are accepted. A byte order mark is skipped, and nothing is transcoded.',
  'A token matches whole and in any case, and may hold digits. Groups that name one token are merged.',
  'A failed or refused request is not a reading: the domain has no verdict, and is never counted as allowing anything.',
];

/** methodology.json: where an edition's evidence came from, and what its words mean. */
export function methodologyOf(edition: Edition): object {
  const { panel, date, revision, corrections, method, about, crawlers } = edition;
  return {
    panel,
    date,
    revision,
    corrections,
    method,
    about,
    reader: { bytesRead: MAX_BYTES, rules: READER, ordinaryPages: ORDINARY_PAGES },
    outcomes: meanings.OUTCOME_MEANINGS,
    groups: meanings.GROUP_MEANINGS,
    access: meanings.ACCESS_MEANINGS,
    llms: meanings.LLMS_MEANINGS,
    measures: meanings.MEASURE_MEANINGS,
    bases: meanings.BASE_MEANINGS,
    intervals:
      'Wilson score intervals at 95%. A panel is no random sample, so they are only a guide to how steady a share is.',
    change: 'Two dates are compared only on the sites read on both.',
    crawlers,
  };
}
