import { cameraProjectionMatrixInverse, positionGeometry, smoothstep, uniform, varying, vec4 } from 'three/tsl';
import { Mesh, NodeMaterial, PlaneGeometry } from 'three/webgpu';
import type { Drawer, Drawing } from '../../../render/drawers/drawer.ts';

/** Radians from straight ahead: where the dark begins with no vignette and with a full one, and how wide its edge is. */
const [WIDEST, NARROWEST, EDGE] = [1.1, 0.35, 0.3];

/** Darkens the edges of sight, or all of it, as the last draw of each eye's own pass. */
export class Shade implements Drawer {
  readonly name = 'comfort shade';
  /** Null outside a headset. */
  amounts: { readonly vignette: number; readonly fade: number } | null = null;

  create(): Drawing {
    const [vignette, fade] = [uniform(0), uniform(0)];
    // By angle, not by place in the picture, so that the two eyes' rings lie on each other.
    const ray = cameraProjectionMatrixInverse.mul(vec4(varying(positionGeometry.xy), 0.5, 1)).xyz;
    const angle = ray.xy.length().atan(ray.z.abs());
    const ring = smoothstep(0, EDGE, angle.sub(vignette.mix(WIDEST, NARROWEST))).mul(vignette.mul(8).saturate());
    const material = Object.assign(new NodeMaterial(), {
      vertexNode: vec4(positionGeometry.xy, 0.5, 1),
      fragmentNode: vec4(0, 0, 0, ring.max(fade)),
      transparent: true,
      depthTest: false,
      depthWrite: false,
    });
    const object = Object.assign(new Mesh(new PlaneGeometry(2, 2), material), { frustumCulled: false });
    return {
      update: () => false,
      cull: ({ own }) => {
        [vignette.value, fade.value] = [this.amounts?.vignette ?? 0, this.amounts?.fade ?? 0];
        return own >= 0 && vignette.value + fade.value > 0 ? [{ object, distance: -Infinity }] : [];
      },
      dispose() {
        material.dispose();
        object.geometry.dispose();
      },
    };
  }
}
