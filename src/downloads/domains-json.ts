import type { Edition, Row } from '../editions/edition.ts';
import type { SiteFile } from '../figures/paths.ts';
import { inParts } from './parts.ts';

/** The codebook of domains.json. */
export const ROW_KEYS: Record<keyof Row, string> = {
  domain: 'As in domains.csv',
  rank: 'As in domains.csv, or null',
  outcome: 'As in domains.csv',
  llms: 'As in domains.csv',
  status: 'As in domains.csv',
  host: 'As in domains.csv',
  sha256: 'As in domains.csv',
  time: 'When robots.txt was fetched, as ISO 8601',
  readings:
    'For a site read, by token: the columns of readings.csv in camel case, and agentLine, the number of the User-agent line. A crawler with no entry has the reading of *',
  signals:
    'What the file says beside its rules. contentSignal and contentUsage: yes or no for each use. trainingUsage: whether a __usage_ai-training group allows the home page. managed: the first and last line of Cloudflare’s block. preamble, license and mentionsLlms: true when the file has the Content Signals Policy, an RSL License line, or a mention of llms.txt',
  mistakes: 'Likely mistakes in the file: each one’s kind, line numbers and the tokens concerned',
  llmsStatus: 'The HTTP status of the last answer at /llms.txt',
  llmsFile: 'The llms.txt’s size in bytes, whether it has a summary, and how many links and sections of links it has',
  llmsLinks: 'How many of its links were checked, and how many answered with a 2xx',
  tdmFile: 'What /.well-known/tdmrep.json says of the home page: reserved, not-reserved, unset or absent',
  home: 'The home page’s HTTP status, null if the request failed, and tdm: what its TDMRep header says, in the same words',
};

/** An array of the edition's rows, one on each line. */
export const domainJsonFiles = ({ rows }: Edition): Iterable<SiteFile> =>
  inParts(
    'domains.json',
    rows.values().map((row) => JSON.stringify(row)),
    { open: '[\n', between: ',\n', close: '\n]\n' },
  );
