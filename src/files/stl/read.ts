import { srgbToLinear } from '../color.ts';
import { Faults } from '../faults.ts';
import { emptyModel, type MaterialData, type ModelData, type Triple, VERTEX_COLOR_MATERIAL } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import { SoupBuilder } from '../soup/builder.ts';
import { isBinary, readBinary } from './binary.ts';
import { type Solid, shareVertices } from './solid.ts';
import { readText } from './text.ts';

export async function readStl(context: ReadContext): Promise<ModelData> {
  const faults = new Faults(context.name);
  const model = emptyModel('stl');
  const builder = new SoupBuilder(faults, context.options.creaseAngle);
  for (const solid of solidsIn(await context.bytes(), faults)) {
    const { positions, corners } = shareVertices(solid.positions);
    const colors = solid.colors && { values: solid.colors, stride: 3, indices: corners.map((_, corner) => corner / 3) };
    const place = solid.name ? `solid ${solid.name}` : 'the solid';
    for (const { geometry } of builder.build({ positions, corners, starts: solid.starts, colors }, place)) {
      const own = materialOf(solid);
      const mesh = { geometry: model.geometries.push(geometry) - 1, material: own && model.materials.push(own) - 1 };
      model.nodes.push({ name: solid.name || 'mesh', parent: -1, mesh });
    }
  }
  if (model.nodes.length === 0) throw faults.malformed(undefined, 'it holds no triangles');
  return model;
}

function solidsIn(bytes: Uint8Array, faults: Faults): Solid[] {
  return isBinary(bytes) ? [readBinary(bytes, faults)] : readText(bytes, faults);
}

function materialOf({ color, colors }: Solid): MaterialData | undefined {
  if (colors) return VERTEX_COLOR_MATERIAL;
  return color && { values: { name: 'color', color: color.map(srgbToLinear) as Triple, doubleSided: true }, maps: {} };
}
