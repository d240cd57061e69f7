import type { ComponentValues } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Bake, Baked } from '../scene/baked.ts';
import { Light } from '../scene/components.ts';
import { sectorOf } from '../scene/sectors.ts';
import { skylights } from '../scene/skylight.ts';
import { environmentOf } from './survey.ts';

export type BakeValues = ComponentValues<typeof Bake>;

/** What multiplies each layer of a bake, as the lights and the environment now are. */
export function weightsOf(world: World, bake: Node): number[][] {
  const { layers } = bake.drawn(Bake) ?? Bake.schema.defaults;
  const { intensity, sky } = environmentOf(world, sectorOf(bake));
  const skylight = sky && skylights.get(world.store)?.();
  const weights = layers.map(({ source }) =>
    [0, 1, 2].map((channel) => {
      const around = intensity * (sky ? (skylight?.diffuse[channel] ?? 0) : 1);
      return { fixed: 1, studio: intensity, sky: around, sun: skylight?.direct[channel] ?? 0, lights: 0 }[source];
    }),
  );
  for (const node of world.queryDrawn(Light)) {
    const [light, baked] = [node.drawn(Light), node.drawn(Baked)];
    if (!light || baked?.bake !== bake || !weights[baked.layer] || !node.shown) continue;
    for (let i = 0; i < 3; i++) weights[baked.layer][i] += light.color[i] * light.intensity;
  }
  return weights.map((weight, layer) => weight.map((channel) => channel * layers[layer].scale));
}
