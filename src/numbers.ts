/** "1,200", in any locale. Intl would add to every command's start. */
export const number = (value: number): string => String(value).replace(/(?<!\.\d*)\B(?=(\d{3})+(\.|$))/g, ',');

/** "1 site", "1,200 sites". */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${number(count)} ${count === 1 ? one : many}`;
