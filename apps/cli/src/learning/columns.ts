import { oneLine } from '#common';

/** Lines with their cells aligned. Every cell is made safe for a terminal. */
export function columns(rows: string[][], rightAligned: number[] = []): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells)
    row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, cell.length)));
  return cells.map((row) =>
    row
      .map((cell, i) => cell[rightAligned.includes(i) ? 'padStart' : 'padEnd'](widths[i] ?? 0))
      .filter((cell) => cell !== '')
      .join('  ')
      .trimEnd(),
  );
}

export function percent(share: number | null): string {
  return share === null ? '-' : `${Math.round(share * 100)}%`;
}

export function dollars(usd: number | null): string {
  return usd === null ? '-' : `$${usd.toFixed(usd > 0 && usd < 1 ? 4 : 2)}`;
}
