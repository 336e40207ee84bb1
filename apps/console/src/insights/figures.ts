import { groupBy } from '#common';

export interface FigureGroup {
  title: string;
  bars: { label: string; value: number }[];
}

/** These are compared with each other, where any other figure is compared across cases. */
const AGAINST_A_TARGET = ['value', 'most', 'least', 'baseline'];
const MOST_BARS = 24;

/** Sorts figures such as `probe.limit_8.goodput` into charts, in each of which all share a unit. */
export function groupsOf(figures: Record<string, number>): FigureGroup[] {
  const placed = Object.entries(figures).map(([path, value]) => {
    const parts = path.split('.');
    const [measure, subject] = [parts.at(-1) ?? '', parts.slice(0, -1).join(' · ')];
    const [title, label] = AGAINST_A_TARGET.includes(measure)
      ? [subject, measure]
      : [measure, subject];
    return { title, label, value };
  });
  return [...groupBy(placed, ({ title }) => title)]
    .map(([title, bars]) => ({ title, bars: bars.map(({ label, value }) => ({ label, value })) }))
    .filter(({ bars }) => bars.length > 1 && bars.length <= MOST_BARS);
}
