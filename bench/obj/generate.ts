import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../harness/paths.ts';

export const PARTS = 200;

/** Each part is a bumpy torus of `side` by `side` quadrilaterals, as `v/vt/vn` triangles. Returns the file's path. */
export function generateObj(side: number): string {
  const path = join(CACHE, `tori-${side}.obj`);
  if (existsSync(path)) return path;
  mkdirSync(CACHE, { recursive: true });
  const file = openSync(`${path}.part`, 'w');
  for (let part = 0; part < PARTS; part++) writeSync(file, torus(part, side));
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}

function torus(part: number, side: number): string {
  const centre = [((part % 10) - 4.5) * 3, Math.floor(part / 50) * 1.5, ((Math.floor(part / 10) % 5) - 2) * 3];
  const [positions, uvs, normals, faces]: string[][] = [[], [], [], []];
  const corner = (row: number, column: number) => {
    const index = (part * (side + 1) + row) * (side + 1) + column + 1;
    return `${index}/${index}/${index}`;
  };
  for (let row = 0; row <= side; row++) {
    for (let column = 0; column <= side; column++) {
      const [round, over] = [(row / side) * 2 * Math.PI, (column / side) * 2 * Math.PI];
      const tube = 0.35 + 0.02 * Math.sin(round * (3 + (part % 7)) + part);
      const normal = [Math.cos(over) * Math.cos(round), Math.sin(over), Math.cos(over) * Math.sin(round)];
      const ring = [Math.cos(round), 0, Math.sin(round)];
      // As many decimals as Blender writes.
      positions.push(`v ${normal.map((n, axis) => (centre[axis] + ring[axis] + n * tube).toFixed(6)).join(' ')}`);
      uvs.push(`vt ${(row / side).toFixed(6)} ${(column / side).toFixed(6)}`);
      normals.push(`vn ${normal.map((n) => n.toFixed(4)).join(' ')}`);
      if (row === side || column === side) continue;
      faces.push(`f ${corner(row, column)} ${corner(row, column + 1)} ${corner(row + 1, column + 1)}`);
      faces.push(`f ${corner(row, column)} ${corner(row + 1, column + 1)} ${corner(row + 1, column)}`);
    }
  }
  return `o part${part}\n${[positions, uvs, normals, faces].map((lines) => lines.join('\n')).join('\n')}\n`;
}
