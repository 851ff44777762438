import type { Figure, FigureRow, Mark, Tone } from '../figures/figure.ts';
import { AI_PURPOSES, PURPOSE_NAMES } from '../readings/crawler.ts';
import { drawnSeries } from './scale.ts';

export interface KeyItem {
  label: string;
  mark: Mark;
  tone?: Tone;
}

/** A chart's keys: one for its marks and, where no label says what a crawler's colour means, one for those. */
export function keysOf(figure: Figure, rows: readonly FigureRow[]): KeyItem[][] {
  const marks = figure.series.filter(({ mark }) => mark !== 'none').length > 1 ? drawnSeries(figure, rows) : [];
  const purposes = AI_PURPOSES.filter((purpose) => rows.some(({ tone }) => tone === purpose));
  const colours = purposes.map((tone): KeyItem => ({ label: PURPOSE_NAMES[tone], mark: 'solid', tone }));
  if (rows.some(({ tone }) => tone === 'control' || tone === 'unclear'))
    colours.push({ label: 'Other', mark: 'solid', tone: 'control' });
  return [marks, figure.colourKey ? colours : []].filter((items) => items.length > 0);
}
