export type Choice = 'block' | 'allow';

/** By token. A crawler with no entry is left as it is. */
export type Choices = Readonly<Partial<Record<string, Choice>>>;

const RULES: Record<Choice, string> = { block: 'Disallow: /', allow: 'Allow: /' };

/** The lines that block or allow some crawlers, as one group. */
export const linesFor = (choice: Choice, ...tokens: string[]): string[] => [
  ...tokens.map((token) => `User-agent: ${token}`),
  RULES[choice],
];
