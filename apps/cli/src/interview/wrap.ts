import stringWidth from 'string-width';
import { oneLine } from '#common';

/** Breaks at spaces, or anywhere in a word too long for a line, as Chinese and Japanese need. */
export function wrap(text: string, columns: number): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of oneLine(text).split(' ')) {
    const pieces = stringWidth(word) > columns ? Array.from(word) : [word];
    pieces.forEach((piece, i) => {
      const longer = line && i === 0 ? `${line} ${piece}` : line + piece;
      if (line && stringWidth(longer) > columns) {
        lines.push(line);
        line = piece;
      } else line = longer;
    });
  }
  return [...lines, line];
}
