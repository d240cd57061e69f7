import { Xml } from '../../../../files/xml.ts';
import { gridIndices } from '../../corrections.ts';
import { MeshBuilder, type MeshReader } from './mesh.ts';

/** How far each point of a square grid moves, as shares of a stated range, with Y down. */
export const readSimcad: MeshReader = (bytes, faults) => {
  const { root } = new Xml(bytes, faults, { name: 'a SimCAD warp', root: 'GeometryFile' });
  const [across, down] = ['X-FlatParameters', 'Y-FlatParameters'].map((name) => {
    const list = root.child('GeometryDefinition', name);
    const words = list?.text.trim().split(/\s+/) ?? [];
    const moves = words.map((word) => Number(word) / Number(list?.attributes.range));
    if (!list || !moves.every(Number.isFinite)) throw faults.malformed(name, 'it needs a range and a list of numbers');
    return moves;
  });
  const side = Math.sqrt(across.length);
  if (!Number.isInteger(side) || down.length !== across.length)
    throw faults.malformed(undefined, `${across.length} and ${down.length} values do not make one square grid`);
  const mesh = new MeshBuilder(faults);
  mesh.checkGrid(side, side);
  for (const [i, move] of across.entries()) {
    const [u, v] = [(i % side) / (side - 1), Math.floor(i / side) / (side - 1)];
    mesh.add(u + move, v + down[i], u, v);
  }
  return { warp: mesh.finish(gridIndices(side, side)) };
};
