// Draws the brightest bolt of the moment: a white core in a violet glow.
import { Fn, int, mix, varyingProperty, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { dropFar, type FarMesh } from '../../../render/atmosphere/far.ts';
import { rayTo } from '../../../render/atmosphere/rays.ts';
import type { Drawn } from '../../../render/drawers/drawer.ts';
import { Table } from '../../../render/gpu/table.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import { boltOf, MOST_TWIGS } from '../bolt.ts';
import { cloudBase } from '../clouds.ts';
import type { Course } from '../course.ts';
import { flashesAt } from '../lightning.ts';
import { projectDistant } from './distant.ts';
import { quad, type WeatherInputs } from './inputs.ts';
import { corner, quadNumber, quads, setCount } from './quads.ts';

/** The half width of its glow, in widths of its core. */
const GLOW = 7;

export class Bolts {
  readonly mesh: FarMesh;
  readonly #tools: PartTools;
  /** Two texels a twig: its start and strength; its end, and the share of the way up. */
  readonly #table = new Table<Float32Array>(new Float32Array(8 * MOST_TWIGS));
  /** Where it strikes, less the origin, and its brightness. */
  readonly #foot = quad();
  #shape = '';

  constructor(tools: PartTools, inputs: WeatherInputs) {
    this.#tools = tools;
    const [shade, within] = [varyingProperty('float', 'boltShade'), varyingProperty('vec3', 'boltPlace')];
    const vertex = Fn(() => {
      const [from, to] = [0, 1].map((texel) => this.#table.read(int(quadNumber).mul(2).add(texel)).toVar());
      const middle = mix(from.xyz, to.xyz, 0.5).add(this.#foot.xyz).toVar();
      const ray = rayTo(middle);
      const half = to.xyz.sub(from.xyz).mul(0.5).toVar();
      const seen = half
        .sub(ray.direction.mul(half.dot(ray.direction)))
        .add(1e-6)
        .toVar();
      const core = from.w.sqrt().mul(1.1).toVar();
      const width = core.max(ray.length.mul(inputs.pixel).mul(0.6)).toVar();
      const along = seen.normalize().toVar();
      // It is far brighter than a picture can show, so it is seen through more fog than other things are.
      const left = inputs.clarity(ray).pow(0.5).mul(to.w.smoothstep(0.8, 1).oneMinus());
      shade.assign(from.w.mul(core.div(width).sqrt()).mul(this.#foot.w).mul(left));
      const length = seen.length().div(width).toVar();
      within.assign(vec3(corner.x.mul(GLOW), corner.y.mul(length.add(GLOW)), length));
      const reach = along.cross(ray.direction).mul(corner.x).add(along.mul(corner.y)).mul(width.mul(GLOW));
      return projectDistant(
        tools.device.renderer,
        middle.add(half.mul(corner.y)).add(reach.mul(from.w.sign())),
        inputs.isFarthest,
      );
    });
    const squared: Node<'float'> = within.y.abs().sub(within.z).max(0).pow2().add(within.x.pow2());
    // The glows of short twigs overlap, so each gives only its share.
    const glow = squared
      .div(GLOW ** 2)
      .oneMinus()
      .max(0)
      .pow3()
      .mul(within.z.div(within.z.add(3)))
      .mul(0.35);
    const light = vec3(0.6, 0.55, 1)
      .mul(glow)
      .add(vec3(0.9, 0.9, 1).mul(squared.mul(-1.5).exp().mul(7)));
    this.mesh = quads(vertex(), vec4(light.mul(shade), 0));
    setCount(this.mesh, MOST_TWIGS);
    this.#table.mark(0, 2 * MOST_TWIGS);
  }

  drawnIn(view: View, course: Course): Drawn[] {
    const [{ engine, slots }, head] = [this.#tools, judgedFrom(view)];
    const [flash] = flashesAt(course, engine.clock.time, head);
    if (!flash) return [];
    const [x, y, z] = flash.point;
    const top = cloudBase(course.values, course.airAt(flash.time).gloom);
    const height = Math.max(1.2 * (top - y), 300);
    if (this.#shape !== `${flash.seed} ${height}`) {
      const data = this.#table.data.fill(0);
      for (const [index, { from, to, strength }] of boltOf(flash.seed, height).entries())
        data.set([...from, strength, ...to, to.y / height], 8 * index);
      this.#table.mark(0, 2 * MOST_TWIGS);
    }
    this.#shape = `${flash.seed} ${height}`;
    this.#foot.value.set(x - slots.origin[0], y - slots.origin[1], z - slots.origin[2], flash.brightness);
    return [{ object: this.mesh, distance: Math.hypot(x - head[0], z - head[2]), triangles: 2 * MOST_TWIGS }];
  }

  upload(): void {
    this.#table.upload(this.#tools.device);
  }

  dispose(): void {
    dropFar(this.mesh);
    this.#table.dispose();
  }
}
