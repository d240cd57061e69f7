import { Faults } from '../faults.ts';
import { type ClipData, type ModelData, VERTEX_COLOR_MATERIAL, warn } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import type { DecoderSource } from '../worker/serve.ts';
import { Accessors, readDoubles } from './accessors.ts';
import { Buffers } from './buffers.ts';
import { openContainer } from './container.ts';
import { GltfDocument, remember } from './document.ts';
import type { Entry } from './entry.ts';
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
  model.clips = await listClips(document, accessors);
  if (model.nodes.length === 0) warn(model, 'gltf-empty', 'Its scene has no nodes, so there is nothing to show.');
  return model;
}

async function listClips(document: GltfDocument, accessors: Accessors): Promise<ClipData[]> {
  const clips: ClipData[] = [];
  const ends = new Map<Entry, number>();
  for (const [index, animation] of document.all('animations').entries()) {
    const samplers = animation.children('samplers');
    const channels = animation.children('channels').filter((channel) => {
      const target = channel.child('target');
      return target.has('node') || target.extension('KHR_animation_pointer');
    });
    if (channels.length === 0) continue;
    let duration = 0;
    for (const channel of channels) {
      const times = await accessors.read(channel.refer('sampler', samplers), 'input', [1]);
      const end = remember(ends, times.entry, () => readDoubles(times).findLast(Number.isFinite) ?? 0);
      duration = Math.max(duration, end);
    }
    clips.push({ name: animation.string('name', '') || `clip ${index + 1}`, duration, channels: [] });
  }
  return clips;
}
