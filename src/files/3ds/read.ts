import { Cursor } from '../cursor.ts';
import { Baker } from '../curves/baker.ts';
import { spanOf } from '../curves/curve.ts';
import { Z_UP } from '../frame.ts';
import { ModelBuilder } from '../model-builder.ts';
import type { ModelData } from '../model-data.ts';
import type { MaterialSource } from '../phong/materials.ts';
import type { ReadContext } from '../reader.ts';
import { chunkMap, chunksOf } from './chunks.ts';
import { readKeyframer } from './keyframer.ts';
import { readMaterial } from './materials.ts';
import { type Fitting, type MeshObject, readObject } from './objects.ts';
import { Scene } from './scene.ts';

const Id = { file: 0x4d4d, editor: 0x3d3d, object: 0x4000, material: 0xafff, keyframer: 0xb000 };

export async function read3ds(context: ReadContext): Promise<ModelData> {
  const builder = new ModelBuilder(context, '3ds');
  const { faults, model } = builder;
  const file = new Cursor(await context.bytes(), faults);
  if (file.u16() !== Id.file) throw faults.malformed('byte 0', 'it does not start with "MM", so it is not 3DS');
  const sections = chunkMap(file.part(file.u32() - 6, 'the main chunk'));
  const [editor, keyframer] = [sections.get(Id.editor), sections.get(Id.keyframer)];
  if (!editor) throw faults.malformed('byte 6', 'it has no chunk of objects');

  const objects: (MeshObject | Fitting)[] = [];
  const materials: MaterialSource[] = [];
  for (const [id, chunk] of chunksOf(editor)) {
    const object = id === Id.object && readObject(chunk);
    if (object) faults.limit('nodes', objects.push(object), chunk.place);
    if (id === Id.material) faults.limit('nodes', materials.push(readMaterial(chunk)), chunk.place);
  }
  const { nodes = [], span } = keyframer ? readKeyframer(keyframer) : {};
  const { motions } = new Scene(builder, { objects, materials, nodes }, span?.[0] ?? 0);
  const [start, end] = span && span[1] > span[0] ? span : spanOf(motions.flatMap(({ curves }) => curves));
  const clip = new Baker(faults, 1).clip('animation', start, end, motions);
  if (clip.channels.length > 0) model.clips.push(clip);
  return builder.finish({ factor: 1, turn: Z_UP });
}
