import exactTest from '@stdlib/stats-binomial-test';

/**
 * The exact two-sided p value: the chance, at `rate`, of a count no more likely than this one. The upper tail is
 * found by subtraction, so a value below about 1e-15 means only "tiny" and may be 0.
 */
export function binomialTest(count: number, base: number, rate: number): number {
  return Math.min(1, exactTest(count, base, { p: rate }).pValue);
}
