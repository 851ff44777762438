// What `census import` is timed beside: it reads a folder's files and asks robots-parser about each crawler and page.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import robotsParser from 'robots-parser';

const [folder, tokens, pages] = process.argv.slice(2);
const agents = tokens.split(',');
const urls = pages.split(',').map((page) => `https://site.example${page}`);
let allowed = 0;
for (const name of readdirSync(folder)) {
  const robots = robotsParser('https://site.example/robots.txt', readFileSync(join(folder, name), 'utf8'));
  for (const agent of agents) for (const url of urls) if (robots.isAllowed(url, agent)) allowed++;
}
console.log(allowed);
