import { groupBy } from '#common';

export interface FigureGroup {
  title: string;
  bars: { label: string; value: number; series: number }[];
}

/** These are compared with each other, where any other figure is compared across cases. */
const RIVALS = ['value', 'most', 'least', 'baseline', 'cases', 'proofloop', 'plain'];
const MOST_BARS = 40;

/**
 * Sorts figures such as `probe.limit_8.goodput` into charts, in each of which all share a unit.
 * Bars whose paths begin alike share a colour.
 */
export function groupsOf(figures: Record<string, number>): FigureGroup[] {
  const placed = Object.entries(figures).flatMap(([path, value]) => {
    const subject = path.split('.');
    const measure = subject.pop() ?? '';
    // An item of a list has only a position, which says nothing in a chart.
    if (subject.length === 0 || subject.some((part) => /^\d+$/.test(part))) return [];
    const isRival = RIVALS.includes(measure);
    const [title, label] = isRival ? [subject, [measure]] : [[measure], subject];
    return {
      title: title.join(' · '),
      label: label.join(' · '),
      kin: isRival || label.length > 1 ? label[0] : '',
      value,
    };
  });
  return [...groupBy(placed, ({ title }) => title)]
    .map(([title, members]) => ({
      title,
      bars: [...groupBy(members, ({ kin }) => kin).values()].flatMap((kin, series) =>
        kin
          .toSorted((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }))
          .map(({ label, value }) => ({ label, value, series })),
      ),
    }))
    .filter(({ bars }) => bars.length > 1 && bars.length <= MOST_BARS);
}
