// Rain, hail, snow and sand. Each drop is a function of its number and the clock. Drops repeat in boxes that tile the world,
// and of each only the copy nearest to the head is drawn, so they stay put as it moves and are the same on every wall.
import { Fn, float, mix, renderGroup, uniformArray, varyingProperty, vec2, vec3, vec4 } from 'three/tsl';
import { MathUtils, type Node, Vector4 } from 'three/webgpu';
import { dropFar, type FarMesh } from '../../../render/atmosphere/far.ts';
import type { Drawn } from '../../../render/drawers/drawer.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import type { WeatherState } from '../../../scene/weather.ts';
import { aloft } from '../clouds.ts';
import type { Course } from '../course.ts';
import { LIGHTNING_COLOR } from './flash.ts';
import { PERIOD, quad, vector, type WeatherInputs } from './inputs.ts';
import { isFalling, KINDS, splashesOf } from './kinds.ts';
import { Lamps } from './lamps.ts';
import { hash3 } from './noise.ts';
import { corner, project, quadNumber, quads, setCount } from './quads.ts';
import type { Shelter } from './shelter.ts';

/** A drop's speed is a whole number of such parts of its kind's, so that all of them wrap together. */
const PARTS = 16;
/** In metres: the side of the smallest of three boxes, each twice the last. */
const BOX = 8;
/** Splashes lie in a square of this side, and each has so many turns a second. */
const [SPLASHED, SPLASH_RATE] = [32, 4];
/** In metres. Nothing is drawn farther from the head. */
const FARTHEST = 30;

export class Falling {
  readonly #tools: PartTools;
  readonly #inputs: WeatherInputs;
  readonly #shelter: Shelter;
  readonly #lamps = new Lamps();
  /** For each kind: how far it has gone, and its radius; its streak, and its flutter; its colour. */
  readonly #vectors = Array.from({ length: 3 * KINDS.length }, () => new Vector4());
  readonly #kinds = uniformArray<'vec4'>(this.#vectors, 'vec4').setGroup(renderGroup);
  /** The number of the first drop after each kind's. */
  readonly #ends = quad();
  readonly #wrappedHead = vector();
  /** How many splashes there are, and the share of them that are hailstones. */
  readonly #splashing = vector();
  readonly #drops: FarMesh;
  readonly #splashes: FarMesh;

  constructor(tools: PartTools, inputs: WeatherInputs, shelter: Shelter) {
    this.#tools = tools;
    this.#inputs = inputs;
    this.#shelter = shelter;
    this.#drops = this.#dropMesh();
    this.#splashes = this.#splashMesh();
  }

  get all(): Drawn[] {
    return [this.#splashes, this.#drops].map((object) => ({ object, distance: 0 }));
  }

  drawnIn(view: View, state: WeatherState): Drawn[] {
    if (view.reflected || view.orthographic || view.near > FARTHEST) return [];
    const counts = [splashesOf(state), KINDS.reduce((sum, { count }) => sum + Math.floor(count(state)), 0)];
    return [this.#splashes, this.#drops].flatMap((object, at) =>
      counts[at] >= 1 ? { object, distance: 0, triangles: setCount(object, counts[at]) } : [],
    );
  }

  enter(view: View, course: Course): void {
    const [{ time }, { origin }] = [this.#tools.engine.clock, this.#tools.slots];
    const state = aloft(course, time, judgedFrom(view)[1]);
    if (view.reflected || !isFalling(state)) return;
    const wrap = (metres: number): number => MathUtils.euclideanModulo(metres, PERIOD);
    const [x, z] = [-Math.sin(state.windDirection), Math.cos(state.windDirection)].map(
      (part) => part * state.windSpeed,
    );
    let end = 0;
    for (const [index, { count, fall, blown, radius, flutter, blur, color, opacity }] of KINDS.entries()) {
      const [gone, streak, tint] = this.#vectors.slice(3 * index);
      const path = [blown * state.drift[0], -fall * (time - course.began), blown * state.drift[1]];
      gone.fromArray([...path.map((metres) => wrap(metres / PARTS)), radius]);
      streak.set(blown * x * blur, -fall * blur, blown * z * blur, flutter);
      tint.set(...color, opacity);
      end += Math.floor(count(state));
      this.#ends.value.setComponent(index, end);
    }
    this.#wrappedHead.value.fromArray(this.#inputs.head.value.toArray().map((at, axis) => wrap(at + origin[axis])));
    this.#splashing.value.set(splashesOf(state), state.hail / (state.rain + state.hail || 1), 0);
    setCount(this.#drops, end);
    setCount(this.#splashes, splashesOf(state));
    this.#lamps.enter(this.#tools, view);
  }

  #lightAt(point: Node<'vec3'>): Node<'vec3'> {
    const { white, flash } = this.#inputs;
    return white
      .mul(
        vec3(...LIGHTNING_COLOR)
          .mul(flash.node.w)
          .add(1),
      )
      .add(this.#lamps.at(point).mul(0.25));
  }

  #dropMesh(): FarMesh {
    const [{ head, time, water }, { still, moving }] = [this.#inputs, this.#shelter];
    const [shade, across] = [varyingProperty('vec4', 'dropShade'), varyingProperty('vec2', 'dropCorner')];
    const vertex = Fn(() => {
      const past = vec4(quadNumber).step(this.#ends).toVar();
      const kind = past.xyz.dot(vec3(1)).toInt().mul(3).toVar();
      const [gone, streak, tint] = [0, 1, 2].map((row) => this.#kinds.element(kind.add(row)).toVar() as Node<'vec4'>);
      const firsts = this.#ends.xyz.mul(past.xyz).toVar();
      const own = quadNumber.sub(firsts.x.max(firsts.y).max(firsts.z)).toVar();
      const [start, traits] = [1, 2].map((salt) =>
        hash3(vec3(own.mod(256), own.div(256).floor(), float(kind).add(salt * 17))).toVar(),
      );
      const box = own.add(0.5).mod(3).floor().exp2().mul(BOX).toVar();
      const pace = traits
        .mul(6)
        .floor()
        .add(PARTS - 2.5)
        .floor()
        .toVar();
      const cell = start.add(gone.xyz.mul(pace).sub(this.#wrappedHead).div(box)).fract().sub(0.5).toVar();
      const turn = time
        .mul(traits.zx.mul(20).floor().add(10))
        .mul((2 * Math.PI) / PERIOD)
        .add(start.xy.mul(60));
      const offset = cell
        .mul(box)
        .add(vec3(turn.x.sin(), 0, turn.y.sin()).mul(streak.w))
        .toVar();
      const [point, distance] = [head.add(offset).toVar(), offset.length().max(1e-3).toVar()];
      const toDrop = offset.div(distance).toVar();

      // The larger boxes have larger drops, each of which stands for several.
      const radius = gone.w.mul(traits.y.add(0.5)).mul(box.div(BOX).sqrt()).toVar();
      const width = radius.max(distance.mul(this.#inputs.pixel).mul(0.9)).toVar();
      const path = streak.xyz
        .mul(pace)
        .div(2 * PARTS)
        .toVar();
      const seen = path
        .sub(toDrop.mul(path.dot(toDrop)))
        .add(1e-6)
        .toVar();
      const along = seen.normalize().toVar();
      const thinned = radius.div(width).mul(seen.length().add(radius).div(seen.length().add(width)));
      const floor = still.heightAt(point.xz).max(moving.heightAt(point.xz)).max(water);
      const opacity = tint.a
        .mul(thinned.sqrt())
        .mul(start.z.mul(37).fract().mul(0.7).add(0.3))
        .mul(cell.length().smoothstep(0.35, 0.5).oneMinus())
        .mul(distance.smoothstep(0.3, 1))
        .mul(point.y.step(floor))
        .mul(past.w.oneMinus())
        .toVar();
      shade.assign(vec4(tint.rgb.mul(this.#lightAt(point)), 1).mul(opacity));
      across.assign(corner);
      const reach = along
        .cross(toDrop)
        .mul(width)
        .mul(corner.x)
        .add(seen.add(along.mul(width)).mul(corner.y));
      return project(point.add(reach.mul(opacity.sign())));
    });
    return quads(vertex(), shade.mul(across.lengthSq().oneMinus().saturate()));
  }

  #splashMesh(): FarMesh {
    const { head, time, water } = this.#inputs;
    const [shade, within] = [varyingProperty('vec4', 'splashShade'), varyingProperty('vec4', 'splashPlace')];
    const vertex = Fn(() => {
      const name = vec2(quadNumber.mod(256), quadNumber.div(256).floor()).toVar();
      const own = hash3(vec3(name, 3)).toVar();
      const isStone = this.#splashing.y.step(own.y.add(1e-3)).toVar();
      const cycle = time
        .mul(mix(SPLASH_RATE, SPLASH_RATE / 2, isStone))
        .add(own.x)
        .toVar();
      const [chance, age] = [hash3(vec3(name, cycle.floor().mod(128).add(9))).toVar(), cycle.fract().toVar()];
      const box = own.z
        .step(0.5)
        .add(1)
        .mul(SPLASHED / 2)
        .toVar();
      const cell = chance.xy.sub(this.#wrappedHead.xz.div(box)).fract().sub(0.5).toVar();
      const place = head.xz.add(cell.mul(box)).toVar();
      const y = this.#shelter.landingAt(place).toVar();
      const bounce = vec3(
        chance.z.sub(0.5).mul(age),
        age.mul(age.oneMinus()).mul(chance.z.add(0.4)),
        own.z.sub(0.5).mul(age),
      );
      const point = vec3(place.x, y.max(head.y.sub(1e3)), place.y)
        .add(bounce.mul(isStone))
        .toVar();
      const toEye = head.sub(point).toVar();
      const right = vec3(toEye.z, 0, toEye.x.negate()).add(1e-6).normalize().toVar();
      const size = mix(
        age.sqrt().mul(chance.z.mul(0.04).add(0.025)),
        toEye.length().mul(this.#inputs.pixel).mul(0.7).max(0.008),
        isStone,
      );
      const opacity = mix(age.oneMinus().pow2().mul(0.6), 0.7, isStone)
        .mul(cell.length().smoothstep(0.3, 0.5).oneMinus())
        .mul(y.step(water.max(this.#shelter.moving.heightAt(place)).max(head.y.sub(FARTHEST))))
        .mul(this.#splashing.x.step(quadNumber))
        .toVar();
      shade.assign(vec4(this.#lightAt(point).mul(1.3), 1).mul(opacity));
      within.assign(vec4(corner, isStone, chance.z));
      const reach = right.mul(corner.x).add(toEye.normalize().cross(right).mul(corner.y.add(1)));
      return project(point.add(reach.mul(size).mul(opacity.sign())));
    });
    // A crown: jets that fan out from its foot, and end in beads.
    const from = within.xy.add(vec2(0, 1.3));
    const [angle, phase] = [from.x.atan(from.y), within.w.mul(40)];
    const jets = angle
      .mul(7)
      .add(phase)
      .sin()
      .mul(angle.mul(4.3).sub(phase.mul(3)).sin())
      .mul(0.7)
      .add(0.3)
      .saturate();
    const crown = jets
      .mul(from.length().sub(jets.mul(0.7).add(0.5)).abs().mul(-2.5).add(1).saturate())
      .mul(within.x.pow2().oneMinus());
    return quads(vertex(), shade.mul(mix(crown, within.xy.lengthSq().oneMinus().mul(2).saturate(), within.z)));
  }

  dispose(): void {
    for (const mesh of [this.#drops, this.#splashes]) dropFar(mesh);
  }
}
