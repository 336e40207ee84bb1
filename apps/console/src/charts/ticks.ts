const TIME_STEPS = [
  0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200,
  86_400,
];

function multiples(step: number, count: number): number[] {
  return Array.from({ length: count + 1 }, (_, i) => Number((i * step).toPrecision(12)));
}

/** Round values from 0, the last of which is at least `max`. */
export function valueTicks(max: number): number[] {
  if (max <= 0) return [0, 1];
  const power = 10 ** Math.floor(Math.log10(max / 4));
  const step = power * ([1, 2, 5].find((times) => times * power >= max / 4) ?? 10);
  return multiples(step, Math.ceil(max / step));
}

/** Round numbers of milliseconds from 0, none past `span`. */
export function timeTicks(span: number): number[] {
  const wanted = span / 6000;
  const seconds = TIME_STEPS.find((step) => step >= wanted) ?? Math.ceil(wanted / 86_400) * 86_400;
  return multiples(seconds * 1000, Math.floor(span / (seconds * 1000)));
}
