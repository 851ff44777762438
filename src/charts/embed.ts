import { type Census, LICENCE, SITE_NAME } from '../figures/census.ts';
import type { Figure } from '../figures/figure.ts';
import type { Exhibit } from '../figures/report.ts';
import { IMAGE_WIDTH } from './image.ts';
import { escapeMarkup } from './markup.ts';
import { COLOURS } from './palette.ts';

const altText = ({ title, sentence }: Figure): string => `Chart: ${title}. ${sentence}`;

const linkTo = ({ url }: Census, { page, figure }: Exhibit): string => escapeMarkup(`${url}${page}#${figure.id}`);
const fileOf = ({ url }: Census, { folder, figure }: Exhibit): string => escapeMarkup(url + folder + figure.id);

/** A PNG, which every publishing system takes, with alt text and a credit. */
export function imageSnippet(census: Census, exhibit: Exhibit): string {
  const link = linkTo(census, exhibit);
  return [
    `<a href="${link}"><img src="${fileOf(census, exhibit)}.png" width="${IMAGE_WIDTH}" style="max-width:100%;height:auto" alt="${escapeMarkup(altText(exhibit.figure))}"></a>`,
    `<p>Source: <a href="${link}">${SITE_NAME}</a> (${LICENCE.name})</p>`,
  ].join('\n');
}

export function frameSnippet(census: Census, exhibit: Exhibit, height: number): string {
  const size = `width="${IMAGE_WIDTH}" height="${height}" style="max-width:100%;height:auto;aspect-ratio:${IMAGE_WIDTH}/${height};border:0"`;
  return `<iframe src="${fileOf(census, exhibit)}.html" title="${escapeMarkup(exhibit.figure.heading)}" ${size} loading="lazy"></iframe>`;
}

/** The page inside the iframe: no script, and the chart fits whatever box it is given. */
export function embedPage(census: Census, exhibit: Exhibit): string {
  const { figure } = exhibit;
  const heading = escapeMarkup(figure.heading);
  return `<!doctype html>
<html lang="en-GB"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>${heading}</title><meta name="description" content="${escapeMarkup(figure.sentence)}"><link rel="canonical" href="${escapeMarkup(census.url + exhibit.page)}"><link rel="icon" href="${escapeMarkup(census.url)}icon.svg"></head>
<body style="margin:0;background:${COLOURS.paper}"><main><h1 style="margin:0"><a href="${linkTo(census, exhibit)}" target="_blank"><img src="${figure.id}.svg" alt="${escapeMarkup(altText(figure))}" style="display:block;width:100%;height:100vh;object-fit:contain"></a></h1></main></body></html>
`;
}
