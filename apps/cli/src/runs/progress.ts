import stringWidth from 'string-width';
import type { RunReport } from '#contracts';
import { boardLines, summaryLine } from '#report';
import { note } from '../output';

export interface Progress {
  /** How often it wants to be shown the run. */
  everyMs: number;
  show(report: RunReport): void;
  clear(): void;
}

function fitted(line: string, columns: number): string {
  let kept = '';
  let width = 0;
  for (const character of line) {
    width += stringWidth(character);
    // A line that wraps would put the next redraw one row off.
    if (width >= columns - 1) return `${kept}…`;
    kept += character;
  }
  return kept;
}

function liveBoard(): Progress {
  const { stderr } = process;
  let drawn = 0;
  const draw = (lines: string[]): void => {
    const back = drawn > 0 ? `\r\x1b[${drawn}A` : '';
    stderr.write(`${back}${lines.map((line) => `${line}\x1b[K\n`).join('')}\x1b[J`);
    drawn = lines.length;
  };
  return {
    everyMs: 250,
    show: (report) => {
      const lines = boardLines(report, Date.now(), (stderr.rows || 24) - 2);
      draw(lines.map((line) => fitted(line, stderr.columns || 80)));
    },
    clear: () => draw([]),
  };
}

export function openProgress(): Progress {
  if (process.stderr.isTTY && process.env.TERM !== 'dumb') return liveBoard();
  return {
    everyMs: 30_000,
    show: (report) => note(summaryLine(report, Date.now())),
    clear: () => undefined,
  };
}
