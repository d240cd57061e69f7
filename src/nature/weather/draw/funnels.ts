// Tornadoes: a twisting funnel of cloud, in a whirl of dust and debris.
import { Fn, float, mix, positionGeometry, uniform, varyingProperty, vec2, vec3, vec4 } from 'three/tsl';
import { type Mesh, type Node, PlaneGeometry, Vector4 } from 'three/webgpu';
import type { Node as WorldNode } from '../../../core/node.ts';
import { dropFar, type FarMesh, farMesh } from '../../../render/atmosphere/far.ts';
import { rayTo } from '../../../render/atmosphere/rays.ts';
import type { Drawn } from '../../../render/drawers/drawer.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import { Tornado, type TornadoValues } from '../components.ts';
import { projectDistant } from './distant.ts';
import { PERIOD, type WeatherInputs } from './inputs.ts';
import { hash3, noise3 } from './noise.ts';
import { corner, quadNumber, quads, setCount } from './quads.ts';

const TURN = 2 * Math.PI;
const [PUFFS, PIECES] = [128, 640];

/** One of the vectors that each tornado's meshes hold. */
const own = (index: number): Node<'vec4'> =>
  uniform(new Vector4()).onObjectUpdate(({ object }) => object?.userData.vectors?.[index]) as Node<'vec4'>;

export class Funnels {
  readonly #tools: PartTools;
  readonly #inputs: WeatherInputs;
  /** Its foot less the origin, and its radius; its colour and its height; its whole turns in a period of the clock. */
  readonly #foot = own(0);
  readonly #dust = own(1);
  readonly #turns = own(2).x;
  readonly #models: readonly FarMesh[];
  readonly #drawn = new WeakMap<WorldNode, readonly Mesh[]>();

  constructor(tools: PartTools, inputs: WeatherInputs) {
    this.#tools = tools;
    this.#inputs = inputs;
    this.#models = [this.#funnel(), this.#debris()];
  }

  get all(): Drawn[] {
    return this.#models.map((object) => ({ object, distance: 0 }));
  }

  drawnIn(view: View, node: WorldNode): Drawn[] {
    const { radius, height, color, windSpeed } = node.drawn(Tornado) as TornadoValues;
    const [[x, y, z], head, { origin }] = [node.drawnMatrix.slice(12), judgedFrom(view), this.#tools.slots];
    const meshes = this.#drawn.get(node) ?? this.#models.map((model) => model.clone());
    const vectors = [
      new Vector4(x - origin[0], y - origin[1], z - origin[2], radius),
      new Vector4(...color, height),
      new Vector4(Math.min(Math.ceil((PERIOD * windSpeed) / (2 * TURN * radius)), 2 * PERIOD)),
    ];
    this.#drawn.set(node, meshes);
    return meshes.map((object) => ({
      object: Object.assign(object, { userData: { vectors } }),
      distance: Math.hypot(x - head[0], z - head[2]),
      triangles: (object.geometry.index?.count ?? 0) / 3,
    }));
  }

  /** The middle of the funnel at a share of its height, and its radius there. */
  #ring(share: Node<'float'>): { middle: Node<'vec3'>; radius: Node<'float'> } {
    const [phase, height] = [this.#inputs.time.mul(TURN / PERIOD), this.#dust.w];
    const sway = vec2(share.mul(4).sub(phase.mul(3)).sin(), share.mul(3).sub(phase.mul(2)).add(1).sin())
      .mul(share)
      .mul(height.mul(0.09));
    return {
      middle: vec3(sway.x, share.mul(height), sway.y).add(this.#foot.xyz).toVar(),
      radius: share.mul(2.4).add(share.pow(5).mul(9)).add(0.9).mul(this.#foot.w).toVar(),
    };
  }

  /** A colour at a point, as it reaches the eye. */
  #seen(color: Node<'vec3'>, point: Node<'vec3'>): Node<'vec3'> {
    const [inputs, ray] = [this.#inputs, rayTo(point)];
    return inputs.seen(color.mul(inputs.white).mul(inputs.flash.node.w.mul(0.3).add(1)), ray);
  }

  #funnel(): FarMesh {
    const [shade, within] = [varyingProperty('vec3', 'funnelShade'), varyingProperty('vec2', 'funnelPlace')];
    // A ribbon that faces the head, shaded as the round thing that it stands for.
    const vertex = Fn(() => {
      const share = positionGeometry.y.add(0.5).toVar();
      const { middle, radius } = this.#ring(share);
      const toHead = this.#inputs.head.sub(this.#foot.xyz).toVar();
      const point = middle
        .add(vec3(toHead.z, 0, toHead.x.negate()).add(1e-6).normalize().mul(radius).mul(positionGeometry.x.mul(1.4)))
        .toVar();
      shade.assign(this.#seen(mix(this.#dust.rgb.mul(0.6), vec3(0.2, 0.205, 0.215), share.smoothstep(0, 0.3)), point));
      within.assign(vec2(positionGeometry.x.mul(1.4), share));
      return projectDistant(this.#tools.device.renderer, point, this.#inputs.isFarthest);
    });
    const fragment = Fn(() => {
      const lapse = this.#inputs.time.div(PERIOD);
      const round = within.x.div(1.4).clamp(-1, 1).asin().div(TURN).sub(lapse.mul(this.#turns)).toVar();
      const at = vec2(round.mul(6), within.y.mul(18).sub(round.mul(8)).sub(lapse.mul(64))).toVar();
      const [wide, fine] = [1, 3].map((cells) => noise3(at.mul(cells), vec2(6, 64).mul(cells)).sub(0.5).toVar());
      const out = within.x.abs().add(wide.x.mul(0.35)).add(fine.x.mul(0.25));
      const opacity = out
        .smoothstep(0.55, 1.12)
        .oneMinus()
        .mul(within.y.add(wide.z.mul(0.1)).smoothstep(0.78, 0.95).oneMinus())
        .mul(0.96);
      const light = wide.y.mul(0.4).add(fine.y.mul(0.3)).add(within.x.mul(0.22)).add(within.x.pow2().mul(0.25)).add(1);
      return vec4(shade.mul(light), 1).mul(opacity);
    });
    return farMesh(new PlaneGeometry(2, 1, 1, 48), vertex(), fragment());
  }

  #debris(): FarMesh {
    const [shade, within] = [varyingProperty('vec4', 'debrisShade'), varyingProperty('vec4', 'debrisPlace')];
    const vertex = Fn(() => {
      const [first, second] = [1, 2].map((salt) => hash3(vec3(quadNumber, salt * 31, 11)).toVar());
      const [isPiece, lapse] = [quadNumber.step(PUFFS).toVar(), this.#inputs.time.div(PERIOD).toVar()];
      const age = lapse.mul(first.x.mul(8).floor().add(8)).add(first.y).fract().toVar();
      const rise = age
        .mul(second.x.pow2().add(0.15))
        .mul(this.#foot.w)
        .mul(mix(4, 8, isPiece))
        .div(this.#dust.w)
        .min(1);
      const { middle, radius } = this.#ring(rise.toVar());
      const angle = lapse
        .mul(this.#turns.mul(second.y.mul(-0.6).add(1)).ceil())
        .add(first.z)
        .mul(-TURN)
        .toVar();
      const out = radius.mul(second.y.mul(age.mul(2.2).add(0.8)).add(0.8));
      const point = middle.add(vec3(angle.cos(), 0, angle.sin()).mul(out)).toVar();
      const ray = rayTo(point);
      const right = vec3(ray.direction.z, 0, ray.direction.x.negate()).add(1e-6).normalize().toVar();
      const size = mix(age.add(0.6), second.z.pow(4).mul(0.04).add(0.008), isPiece).mul(this.#foot.w);
      const tumble = angle.mul(isPiece.mul(5)).add(first.x.mul(TURN)).toVar();
      const flat = corner.mul(vec2(1, mix(1, 0.4, isPiece))).toVar();
      const turned = vec2(
        flat.x.mul(tumble.cos()).sub(flat.y.mul(tumble.sin())),
        flat.x.mul(tumble.sin()).add(flat.y.mul(tumble.cos())),
      ).toVar();
      const placed = point.add(right.mul(turned.x).add(ray.direction.cross(right).mul(turned.y)).mul(size)).toVar();
      const opacity = age
        .mul(age.oneMinus())
        .mul(mix(1.7, 12, isPiece))
        .min(1);
      shade.assign(
        vec4(this.#seen(this.#dust.rgb.mul(mix(second.z.mul(0.6).add(0.55), float(0.15), isPiece)), point), 1).mul(
          opacity,
        ),
      );
      within.assign(vec4(corner, mix(quadNumber, -1, isPiece), placed.y.sub(this.#foot.y).div(this.#foot.w)));
      return projectDistant(this.#tools.device.renderer, placed, this.#inputs.isFarthest);
    });
    const lumps = noise3(within.xy.mul(2.2).add(within.z.mul(3.7)), vec2(256)).x;
    const puff = within.xy.lengthSq().oneMinus().max(0).pow2().mul(lumps.add(0.4)).mul(within.w.smoothstep(0, 0.2));
    const mesh = quads(vertex(), shade.mul(within.z.lessThan(-0.5).select(float(1), puff)));
    setCount(mesh, PUFFS + PIECES);
    return mesh;
  }

  dispose(): void {
    for (const model of this.#models) dropFar(model);
  }
}
