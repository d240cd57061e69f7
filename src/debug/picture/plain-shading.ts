import { float, vec3 } from 'three/tsl';
import type { Part } from '../../render/parts/part.ts';

/** Draws every mesh and particle as an unlit material is drawn. */
export const UNLIT: Part = {
  name: 'unlit',
  shaderKey: 'unlit',
  samplers: 0,
  unlit: true,
  revise: (variant) => ({ ...variant, unlit: true }),
};

/** Where a map gave them, a material's factors are 1, and alone they would make it all glow, or all metal. */
const [GLOWS, METAL] = [1, 2];

/** Leaves the maps out of every mesh's shader, but for those that give it its shape or share it out among layers. */
export const UNTEXTURED: Part = {
  name: 'untextured',
  shaderKey: 'untextured',
  samplers: 0,
  revise(variant) {
    const has = (map: string): boolean => variant.maps.some(({ name }) => name === map);
    const keeps = variant.alpha === 'mask' ? /^(color|opacity)Map|maskMap/ : /^opacityMap|maskMap/;
    return {
      ...variant,
      maps: variant.maps.filter(({ name }) => keeps.test(name)),
      modes: { ...variant.modes, untextured: (has('emissiveMap') ? GLOWS : 0) | (has('metallicMap') ? METAL : 0) },
    };
  },
  surface({ state }, { mode }) {
    if (mode & GLOWS) state.emissive = vec3(0);
    if (mode & METAL) state.metallic = float(0);
  },
};
