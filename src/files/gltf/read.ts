import { Faults } from '../faults.ts';
import { type ModelData, VERTEX_COLOR_MATERIAL, warn } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import type { DecoderSource } from '../worker/serve.ts';
import { Accessors } from './accessors.ts';
import { Buffers } from './buffers.ts';
import { readClips } from './clips.ts';
import { openContainer } from './container.ts';
import { GltfDocument } from './document.ts';
import { convertMaterial } from './materials.ts';
import { Primitives } from './primitives.ts';
import { SceneBuilder } from './scene.ts';
import { Textures } from './textures.ts';

export async function readGltf(context: ReadContext, decoder: DecoderSource): Promise<ModelData> {
  const container = openContainer(await context.bytes(), new Faults(context.name));
  const document = new GltfDocument(container, context, decoder);
  const { model } = document;
  const buffers = new Buffers(document);
  const accessors = new Accessors(document, buffers);
  const scene = new SceneBuilder(document, accessors, new Primitives(document, buffers, accessors));
  await scene.build();
  const textures = new Textures(document, buffers);
  model.materials = await Promise.all(
    [...scene.materials.keys()].map((entry) => (entry ? convertMaterial(entry, textures) : VERTEX_COLOR_MATERIAL)),
  );
  model.clips = await readClips(document, accessors, scene);
  if (model.nodes.length === 0) warn(model, 'gltf-empty', 'Its scene has no nodes, so there is nothing to show.');
  return model;
}
