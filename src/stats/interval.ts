/** The normal distribution's 97.5th percentile: intervals are 95%. */
const Z = 1.959963984540054;

export type Interval = [low: number, high: number];

/** Wilson's score interval for a share, as proportions. An empty base rules nothing out. */
export function wilson(count: number, base: number): Interval {
  const centre = count + Z ** 2 / 2;
  const margin = Z * Math.sqrt((count * (base - count)) / base + Z ** 2 / 4);
  const scale = base + Z ** 2;
  return [count === 0 ? 0 : (centre - margin) / scale, count === base ? 1 : (centre + margin) / scale];
}

/** The interval for the first share less the second (Newcombe 1998, method 10). Neither base may be empty. */
export function newcombe(count1: number, base1: number, count2: number, base2: number): Interval {
  const [share1, share2] = [count1 / base1, count2 / base2];
  const [low1, high1] = wilson(count1, base1);
  const [low2, high2] = wilson(count2, base2);
  const difference = share1 - share2;
  return [
    difference - Math.hypot(share1 - low1, high2 - share2),
    difference + Math.hypot(high1 - share1, share2 - low2),
  ];
}
