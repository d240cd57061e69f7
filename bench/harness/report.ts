import type { Target } from './types.ts';

export function holds({ ratio, needed }: Target): boolean {
  return ratio !== null && ratio >= needed;
}

/** Aligns the first column left and the others right. */
export function formatTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]));
  return rows.map((row) => row.map(pad).join('  ')).join('\n');
}

export function formatTargets(targets: Target[]): string {
  const verdict = (target: Target) => (target.ratio === null ? 'not run' : holds(target) ? 'met' : 'missed');
  return formatTable([
    ['Target', 'Ratio', 'Needed', ''],
    ...targets.map((target) => [target.label, target.ratio?.toFixed(2) ?? '-', `${target.needed}`, verdict(target)]),
  ]);
}
