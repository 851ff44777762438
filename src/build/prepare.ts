import type { Census } from '../figures/census.ts';
import type { Publication } from '../layouts/publication.ts';
import { writeFiles } from './files.ts';

/** Writes every file that is neither a page nor an image, and gathers what the pages need. */
export async function preparePublication(census: Census, site: string): Promise<Publication> {
  const files = await writeFiles(site);
  return { ...census, files };
}
