import { int } from 'three/tsl';
import type { LightingNode, Node } from 'three/webgpu';
import type { LightingChoice } from '../parts/part.ts';
import type { Parts } from '../parts/parts.ts';
import type { Variant } from '../shading/variant.ts';
import { slotFacts } from '../shading/vertex.ts';
import { DirectLighting, type DirectOptions } from './direct.ts';
import type { Lights } from './lights.ts';
import type { Probes } from './probes/probes.ts';
import type { Surroundings } from './surroundings.ts';

export interface LightSources {
  readonly lights: Lights;
  readonly surroundings: Surroundings;
  readonly parts: Parts;
  readonly probes: Probes;
}

/** Before any part has had its say. */
export function plainChoice(normal: Node<'vec3'>): LightingChoice {
  return {
    normal,
    skipBaked: false,
    irradiance: null,
    mirrored: null,
    scattering: null,
    relief: null,
    overcast: null,
    inputs: [],
    extra: [],
  };
}

/** The nodes that light a surface, once each part has had its say. Only a mesh has a `variant`. */
export function lightingNodes(
  { lights, surroundings, parts, probes }: LightSources,
  normal: Node<'vec3'>,
  options: DirectOptions,
  variant?: Variant,
): LightingNode[] {
  const choice = plainChoice(normal);
  if (!variant) for (const part of parts.all) part.light?.(choice, null);
  else for (const [part, shading] of parts.shading(variant, 'color', int(slotFacts.z))) part.light?.(choice, shading);
  const direct = new DirectLighting(lights, choice.normal, { ...options, ...choice });
  return [direct, ...surroundings.lighting(choice, probes), ...choice.extra];
}
