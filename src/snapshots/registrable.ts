import { getDomain } from 'tldts';

/** The domain that a host's owner registered: `docs.example.co.uk` gives `example.co.uk`. */
export const registrable = (host = ''): string => getDomain(host, { allowPrivateDomains: true }) ?? host;
