// What the crawler promises to the sites that it visits. The pages that state these numbers import them.

/** For one whole answer, from looking up the name to the last byte. */
export const TIMEOUT_SECONDS = 10;
/** Requests in flight, over all sites. One site never has more than one. */
export const CONCURRENCY = 64;
/** A longer Crawl-delay is honoured as this long. */
export const MAX_CRAWL_DELAY_SECONDS = 10;
/** A visit starts no request after this long, so that no site can hold up a crawl. */
export const MAX_VISIT_SECONDS = 300;
/** The links of an llms.txt whose status is checked. */
export const MAX_LINKS = 5;
