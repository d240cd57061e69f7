import type { GeometryData } from '../../geometry/geometry.ts';
import { Faults } from '../faults.ts';
import { readImage } from '../images.ts';
import { emptyModel, type MaterialData, type ModelData, VERTEX_COLOR_MATERIAL, warn } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import { SoupBuilder } from '../soup/builder.ts';
import { Words } from '../words.ts';
import { colorsOf, columnsOf, interleaved, NORMAL, POSITION, SPLAT_COLOR, vectorsOf, WANTED } from './attributes.ts';
import { readBody } from './body.ts';
import { readHeader } from './header.ts';
import { pointCloud } from './points.ts';
import { soupsOf } from './surfaces.ts';

export async function readPly(context: ReadContext): Promise<ModelData> {
  const faults = new Faults(context.name);
  const model = emptyModel('ply');
  const { header, tables } = tablesIn(await context.bytes(), faults);
  const vertices = tables.get('vertex');
  const axes = columnsOf(vertices, POSITION);
  if (!vertices?.count || !axes) throw faults.malformed('the header', 'it lists no vertices with x, y and z');
  const isExact = axes.some(({ values }) => values instanceof Float64Array);
  const positions = isExact ? interleaved(Float64Array, axes) : interleaved(Float32Array, axes);
  const add = (name: string, geometry: GeometryData, own?: MaterialData): void => {
    const mesh = { geometry: model.geometries.push(geometry) - 1, material: own && model.materials.push(own) - 1 };
    faults.limit('nodes', model.nodes.push({ name, parent: -1, mesh }));
  };

  const soups = soupsOf(tables, vertices, positions);
  const builder = new SoupBuilder(faults, context.options.creaseAngle);
  for (const [name, soup] of soups) {
    const parts = header.textures.length > 1 ? soup.parts : undefined;
    for (const { part, geometry } of builder.build({ ...soup, parts }, `the ${name}`)) {
      const reference = geometry.uvs && header.textures[part];
      const image = reference ? await readImage(context, model, reference) : undefined;
      if (!image) add(name, geometry, materialOf(geometry));
      else {
        const maps = { colorMap: { texture: model.textures.push(image) - 1 } };
        // A scan's vertex colours are a coarse copy of its texture, and the two together would be too dark.
        add(
          name,
          { ...geometry, colors: undefined },
          { values: { ...VERTEX_COLOR_MATERIAL.values, name: image.name }, maps },
        );
      }
    }
  }
  if (model.nodes.length > 0) return model;

  if (tables.get('face')?.count) throw faults.malformed('the faces', 'none has a list of three or more vertex_indices');
  if (columnsOf(vertices, SPLAT_COLOR)) warn(model, 'ply-splats', 'Its Gaussian splats are shown as plain points.');
  const cloud = pointCloud(positions, colorsOf(vertices), vectorsOf(vertices, NORMAL));
  if (cloud.positions.length === 0) throw faults.malformed('the vertices', 'none has a position that is a number');
  add('points', cloud, materialOf(cloud));
  return model;
}

function tablesIn(bytes: Uint8Array, faults: Faults) {
  const words = new Words(bytes, faults);
  const header = readHeader(words, faults);
  return { header, tables: readBody(bytes, words, header, WANTED, faults) };
}

function materialOf({ colors }: GeometryData): MaterialData | undefined {
  if (!colors) return undefined;
  let at = 3;
  // Some programs write 254 for opaque.
  while (at < colors.length && colors[at] > 0.99) at += 4;
  return {
    ...VERTEX_COLOR_MATERIAL,
    values: { ...VERTEX_COLOR_MATERIAL.values, alphaMode: at < colors.length ? 'blend' : 'auto' },
  };
}
