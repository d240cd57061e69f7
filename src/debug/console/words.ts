export interface Word {
  readonly text: string;
  /** Where it starts in the line. */
  readonly at: number;
}

/** Splits at spaces. Double quotes hold a word together, with `\"` and `\\` inside, and may be left open. */
export function wordsOf(line: string): Word[] {
  return Array.from(line.matchAll(/"((?:\\.|[^"\\])*)"?|\S+/gs), ({ 0: whole, 1: quoted, index }) => ({
    text: quoted?.replace(/\\(.)/gs, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped)) ?? whole,
    at: index,
  }));
}

/** As it has to be typed. */
export function quoted(text: string): string {
  return /^$|^"|\s/.test(text) ? `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"` : text;
}

/** Pads each column but the last. */
export function table(rows: readonly (readonly string[])[]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) => row.map((cell, column) => (column < row.length - 1 ? cell.padEnd(width(column)) : cell)).join('  '))
    .join('\n');
}
