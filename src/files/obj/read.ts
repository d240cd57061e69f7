import type { GeometryData } from '../../geometry/geometry.ts';
import { Faults } from '../faults.ts';
import { emptyModel, type ModelData, type NodeData, VERTEX_COLOR_MATERIAL, warn } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import type { Group, Part } from './document.ts';
import { streamLines } from './lines.ts';
import { readMaterials } from './materials.ts';
import { MeshBuilder } from './meshes.ts';
import { Scanner } from './scanner.ts';
import { addMissingNormals } from './smoothing.ts';

const UNNAMED = { triangles: 'mesh', lines: 'lines', points: 'points' };

export async function readObj(context: ReadContext): Promise<ModelData> {
  const faults = new Faults(context.name);
  const model = emptyModel('obj');
  const scanner = new Scanner(faults);
  const { document, notes } = scanner;
  await streamLines(context, scanner);
  notes.settle(document, faults, model);
  if (scanner.commaLine)
    warn(model, 'obj-commas', `line ${scanner.commaLine}: commas in numbers are read as decimal points.`);
  if (document.lacksNormals) addMissingNormals(document, context.options.creaseAngle);

  const names = new Set(document.parts.flatMap((part) => (part.elements > 0 && part.material) || []));
  const materials = await readMaterials(context, model, document.libraries, names);
  const builder = new MeshBuilder(document);
  let white: number | undefined;

  function meshOf(geometry: GeometryData, name = ''): NodeData['mesh'] {
    let material = materials.get(name);
    if (material === undefined && geometry.colors) {
      white ??= model.materials.push(VERTEX_COLOR_MATERIAL) - 1;
      material = white;
    }
    return { geometry: model.geometries.push(geometry) - 1, material };
  }

  function addGroup(group: Group, parent: number): void {
    const parts = [...group.parts.values()].filter((part) => part.elements > 0);
    if (parts.length + group.children.size === 0) return;
    const node = group.name ? model.nodes.push({ name: group.name, parent }) - 1 : parent;
    const mesh = (part: Part) => meshOf(builder.build(part), part.material);
    if (group.name && parts.length === 1) model.nodes[node].mesh = mesh(parts[0]);
    else
      for (const part of parts)
        model.nodes.push({ name: part.material ?? UNNAMED[part.topology], parent: node, mesh: mesh(part) });
    for (const child of group.children.values()) addGroup(child, node);
  }

  for (const object of document.objects) addGroup(object, -1);
  if (model.geometries.length === 0)
    model.nodes = [{ name: UNNAMED.points, parent: -1, mesh: meshOf(builder.pointCloud()) }];
  faults.limit('nodes', model.nodes.length);
  return model;
}
