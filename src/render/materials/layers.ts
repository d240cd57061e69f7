import { attribute, cameraWorldMatrix, float, mix, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { SurfaceState } from '../extensions.ts';
import { Texel } from '../shading/material-table.ts';
import { facingNormal } from '../shading/normals.ts';
import type { Surface } from '../shading/surface.ts';
import { look } from '../shading/vertex.ts';

/** Lays each layer over the state, and returns how much of each shows. */
export function applyLayers(surface: Surface, state: SurfaceState): Node<'float'>[] {
  const { variant } = surface;
  const layers = surface.purpose === 'color' ? (variant.lobes.more?.layers ?? []) : [];
  return layers.map(({ mask, channel }, index) => {
    const [paint, finish, glow] = [0, 1, 2].map((at) => surface.texel(Texel.Layers + 3 * index + at));
    const color = paint.mul(surface.map(`layer${index}.colorMap`));
    const masks = {
      none: () => float(1),
      vertex: () => (variant.attributes.includes('colors') ? attribute('color', 'vec4')[channel] : float(0)),
      slope: () => cameraWorldMatrix.mul(vec4(facingNormal(variant), 0)).y.saturate(),
    };
    const masked = surface.map(`layer${index}.maskMap`)[channel].mul(masks[mask]());
    const share = masked.sub(0.5).div(finish.w.oneMinus().max(1e-3)).add(0.5).saturate().mul(color.a).toVar();
    state.color = mix(state.color, color.rgb.mul(look.rgb), share);
    state.metallic = mix(state.metallic, finish.x, share);
    state.roughness = mix(state.roughness, finish.y.mul(surface.map(`layer${index}.roughnessMap`).g), share);
    state.emissive = mix(state.emissive, glow.rgb, share);
    return share;
  });
}
