const STEPS = 100;

/** The density of a Beta distribution at each hundredth, scaled so that its peak is 1. */
export function betaCurve(alpha: number, beta: number): { x: number; y: number }[] {
  const logs = Array.from({ length: STEPS + 1 }, (_, i) => {
    // The ends themselves may be infinite.
    const rate = Math.min(0.999, Math.max(0.001, i / STEPS));
    return (alpha - 1) * Math.log(rate) + (beta - 1) * Math.log(1 - rate);
  });
  const peak = Math.max(...logs);
  return logs.map((log, i) => ({
    x: i / STEPS,
    y: Math.round(1000 * Math.exp(log - peak)) / 1000,
  }));
}
