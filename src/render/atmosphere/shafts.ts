import { atan, float, If, int, renderGroup, uniform, vec3 } from 'three/tsl';
import { type Node, Vector2, Vector3 } from 'three/webgpu';
import type { ComponentValues } from '../../core/component.ts';
import type { LightShafts } from '../../scene/atmosphere.ts';
import { LIGHT_TEXELS, LightTexel } from '../lighting/light-record.ts';
import type { Lights } from '../lighting/lights.ts';
import { shadowAt } from '../lighting/shadows.ts';
import { noiseOf, type Ray } from './rays.ts';
import { repeat } from './repeat.ts';
import type { Stretch } from './veil.ts';

type Float = Node<'float'>;

/** Light that dust scatters towards the eye, once, summed along each ray. */
export class Shafts {
  readonly #lights: Lights;
  readonly #steps: number;
  readonly #scattering = uniform(new Vector3()).setGroup(renderGroup);
  /** Anisotropy, and how far the dust reaches. */
  readonly #dust = uniform(new Vector2()).setGroup(renderGroup);

  constructor(lights: Lights) {
    this.#lights = lights;
    this.#steps = 12 * Math.max(1, lights.features.shadowTaps);
  }

  enter(values: ComponentValues<typeof LightShafts> | null): void {
    this.#dust.value.set(values?.anisotropy ?? 0, values?.distance ?? 0);
    if (values) this.#scattering.value.fromArray(values.color).multiplyScalar(values.density);
  }

  readonly along = (ray: Ray, { near, far, clarity }: Stretch): Node<'vec3'> => {
    const { table, first, count } = this.#lights;
    const sum = vec3(0).toVar();
    const end = far.min(this.#dust.y).toVar();
    const jitter = noiseOf(ray).toVar();
    repeat('light', end.greaterThan(near).select(count, int(0)), (light) => {
      const address = light.mul(LIGHT_TEXELS).add(first).toVar();
      const [color, cone] = [LightTexel.Color, LightTexel.Cone].map((texel) => table.read(address.add(texel)).toVar());
      const march = (from: Float, to: Float, sample: (at: Float) => [distance: Float, share: Float]): void => {
        const stride = to.sub(from).div(this.#steps).toVar();
        const isUnscoped = table.read(address.add(LightTexel.Manner)).x.equal(0);
        repeat('pace', stride.greaterThan(0).and(isUnscoped).select(int(this.#steps), int(0)), (pace) => {
          const [distance, share] = sample(float(pace).add(jitter).mul(stride).add(from).toVar());
          const position = ray.from.add(ray.direction.mul(distance)).toVar();
          const lit = this.#lights.shadowed ? shadowAt(this.#lights, address, position) : 1;
          sum.addAssign(color.rgb.mul(share.mul(lit).mul(clarity(distance)).mul(stride)));
        });
      };
      If(color.w.equal(0), () => {
        const phase = this.#phase(table.read(address.add(LightTexel.Aim)).xyz.dot(ray.direction).negate()).toVar();
        // Steps lengthen with distance, as what is near fills more of the view.
        const length = end.sub(near).toVar();
        march(float(0), float(1), (at) => [at.pow2().mul(length).add(near).toVar(), phase.mul(at).mul(length).mul(2)]);
      }).ElseIf(cone.x.greaterThan(0), () => {
        // Steps are equal in angle as the light sees them, which cancels the inverse square, and keep within its cone.
        const [place, aim] = [LightTexel.Place, LightTexel.Aim].map((texel) => table.read(address.add(texel)).toVar());
        const closest = place.xyz.sub(ray.from).dot(ray.direction).toVar();
        const across = ray.from.add(ray.direction.mul(closest)).sub(place.xyz).toVar();
        const gap = across.length().max(0.01).toVar();
        const [outward, forward] = [aim.xyz.dot(across).div(gap).toVar(), aim.xyz.dot(ray.direction).toVar()];
        const axis = atan(forward, outward.add(1e-9)).toVar();
        const spread = cone.y
          .negate()
          .div(cone.x)
          .div(vec3(outward, forward, 1e-6).length())
          .min(1)
          .acos()
          .toVar();
        const range = place.w.greaterThan(0).select(place.w, float(1e9)).toVar();
        const reach = gap.div(range).min(1).acos().toVar();
        const from = atan(near.sub(closest).div(gap)).max(axis.sub(spread)).max(reach.negate()).toVar();
        const to = atan(end.sub(closest).div(gap)).min(axis.add(spread)).min(reach);
        march(from, to, (angle) => {
          const [cosine, sine] = [angle.cos().max(1e-6).toVar(), angle.sin().toVar()];
          const spot = outward.mul(cosine).add(forward.mul(sine)).mul(cone.x).add(cone.y).saturate().pow2();
          const window = gap.div(cosine).div(range).pow4().oneMinus().saturate();
          const share = spot.mul(window).mul(this.#phase(sine.negate())).div(gap);
          return [closest.add(gap.mul(sine).div(cosine)).toVar(), share];
        });
      });
    });
    return sum.mul(this.#scattering);
  };

  /** Henyey and Greenstein's, by the cosine of the angle through which light is turned. */
  #phase(cosine: Float): Float {
    const g = this.#dust.x;
    return g
      .pow2()
      .oneMinus()
      .div(
        g
          .pow2()
          .add(1)
          .sub(g.mul(cosine).mul(2))
          .pow(1.5)
          .mul(4 * Math.PI),
      );
  }
}
