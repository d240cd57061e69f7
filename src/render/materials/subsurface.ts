// Light that goes into a surface and comes out elsewhere. It needs no pass, so a headset has it too.
import { diffuseContribution, normalView, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Scattering } from '../lighting/direct.ts';
import { Texel } from '../shading/material-table.ts';
import type { Surface } from '../shading/surface.ts';

/** How far past the edge of its lit side the farthest channel comes out, as a cosine. */
const WRAP = 0.7;

export function subsurface(surface: Surface): Scattering {
  const thickness = surface.texel(Texel.Volume).y.mul(surface.map('thicknessMap').g).toVar();
  const of: Scattering['of'] = (toLight, color, shadowOn, shadowBeyond) => {
    const travel = surface.texel(Texel.Subsurface).toVar();
    const [farthest, cosine] = [travel.x.max(travel.y).max(travel.z).toVar(), normalView.dot(toLight).toVar()];
    const wrap = travel.xyz.div(farthest).mul(WRAP).toVar();
    // Over a sphere it sums to what the cosine does, so no light is made.
    const spread = wrap.add(cosine).max(0).div(wrap.add(1).pow2());
    const through = vec3(thickness).div(travel.xyz).negate().exp().mul(thickness.sign()).mul(cosine.negate().max(0));
    // From clear of the body itself, whose own shadow would hide all of this.
    const clear = shadowBeyond(thickness.mul(1.5).max(farthest.mul(10)));
    const gain = spread.mul(shadowOn.max(clear.mul(cosine.lessThan(0.2).select(1, 0)))).add(through.mul(clear));
    const albedo = diffuseContribution as unknown as Node<'vec3'>;
    return gain.sub(cosine.max(0).mul(shadowOn)).mul(color).mul(albedo).mul(travel.w.div(Math.PI));
  };
  return { inputs: [thickness], of };
}
