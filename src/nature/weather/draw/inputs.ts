// What all of the weather's shaders read. It is set for each view, by its sector.
import { If, mix, renderGroup, uniform, vec2, vec3 } from 'three/tsl';
import { MathUtils, type Node, type UniformNode, Vector3, Vector4 } from 'three/webgpu';
import type { Ray } from '../../../render/atmosphere/rays.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import { watersOf, waterUnder } from '../../../scene/water.ts';
import type { WeatherState } from '../../../scene/weather.ts';
import { hazeLoss, LOST } from '../air.ts';
import type { Course } from '../course.ts';
import { FlashUniform, whiteIn } from './flash.ts';
import { noise3 } from './noise.ts';

/** In seconds and in metres. All of its patterns repeat at this, so single precision is enough. */
export const PERIOD = 64;
/** Stands for no height at all. */
export const NOWHERE = -1e9;
/** What fog and sand send on of the light on level ground. */
const [MIST, SAND] = [new Vector3(0.68, 0.7, 0.73), new Vector3(0.3, 0.2, 0.115)];

/** In metres: the height in which fog thins by a factor of e, and the size of the billows in blown sand. */
const [FOG_HEIGHT, BILLOW] = [160, 25];

export const number = (): UniformNode<'float', number> => uniform(0).setGroup(renderGroup);
export const vector = (): UniformNode<'vec3', Vector3> => uniform(new Vector3()).setGroup(renderGroup);
export const quad = (): UniformNode<'vec4', Vector4> => uniform(new Vector4()).setGroup(renderGroup);

/** Places and heights are less the origin, and colours are exposed. */
export class WeatherInputs {
  readonly flash = new FlashUniform();
  readonly white = vector();
  readonly head = vector();
  /** The angle of a pixel, and whether the view is of the farthest range of depth. */
  readonly pixel = number();
  readonly isFarthest = number();
  /** The clock, wrapped. */
  readonly time = number();
  /** Wetness, puddles, snow, and how hard it rains, from 0 to 1. */
  readonly ground = quad();
  /** The level of the water that the head is over or in, and that of the sea. */
  readonly water = number();
  readonly sea = number();
  /** Its colour, and what a metre of it takes at the ground. */
  readonly fog = quad();
  /** The share of the ground that the sun would reach but for the fog. */
  readonly sunny = number();
  readonly #fogFloor = number();
  /** How far the air has gone, wrapped, and how lumpy it is. */
  readonly #billows = vector();

  enter(tools: PartTools, view: View, course: Course | null): void {
    const [{ world, clock }, { origin }] = [tools.engine, tools.slots];
    const [sector, head] = [view.sector ?? null, judgedFrom(view)];
    this.flash.enter(tools, view);
    this.white.value.copy(whiteIn(tools, sector));
    this.head.value.set(head[0] - origin[0], head[1] - origin[1], head[2] - origin[2]);
    this.time.value = MathUtils.euclideanModulo(clock.time, PERIOD);
    this.ground.value.setScalar(0);
    this.fog.value.setScalar(0);
    this.#billows.value.setScalar(0);
    if (!course) return;
    const state = course.at(clock.time);
    const [waters, falling] = [watersOf(world, true), state.rain + state.hail];
    this.ground.value.set(state.wetness, state.puddles, state.snowCover, falling / (falling + 6));
    this.water.value = (waterUnder(waters, sector, head)?.level ?? NOWHERE) - origin[1];
    this.sea.value = (waterUnder(waters, sector, [1e12, 1e12, 1e12])?.level ?? NOWHERE) - origin[1];
    this.#fogFloor.value = course.values.groundLevel - origin[1];
    this.#setFog(state, tools.surroundings.skyOver(sector) !== null);
  }

  #setFog(state: WeatherState, hasSky: boolean): void {
    const density = Math.max(0, LOST / state.visibility - (hasSky ? hazeLoss(state) / 1000 : 0));
    const color = MIST.clone()
      .multiplyScalar(1 - 0.3 * state.gloom)
      .lerp(SAND, MathUtils.smoothstep(state.sand, 0, 0.3))
      .multiply(this.white.value);
    this.fog.value.set(color.x, color.y, color.z, density);
    const [x, z] = state.drift.map((metres) => MathUtils.euclideanModulo(metres / BILLOW, PERIOD));
    this.sunny.value = hasSky ? 1 - state.cloudCover : 0;
    this.#billows.value.set(x, z, 0.6 * state.sand);
  }

  /** The fog's colour in a direction. Call it within a `Fn`, as the rest. */
  fogAlong(direction: Node<'vec3'>): Node<'vec3'> {
    const shade = direction.y.mul(0.25).add(1).toVar();
    If(this.#billows.z.greaterThan(0), () => {
      const at = direction.xz
        .mul(3)
        .add(direction.y.mul(vec2(4, 3)))
        .sub(this.#billows.xy)
        .toVar();
      const lumps = noise3(at, vec2(PERIOD))
        .x.mul(0.67)
        .add(noise3(at.mul(3), vec2(PERIOD)).y.mul(0.33));
      shade.addAssign(lumps.sub(0.5).mul(this.#billows.z));
    });
    return this.fog.rgb.mul(shade).mul(this.flash.gainAlong(direction));
  }

  /** The colour that leaves a point, as it reaches the eye. */
  seen(rgb: Node<'vec3'>, ray: Ray): Node<'vec3'> {
    // Under blown sand, no blue is left in the sky's light.
    const tint = vec3(0, -0.25, -0.7).mul(this.#billows.z).add(1);
    return mix(this.fogAlong(ray.direction), rgb.mul(tint), this.clarity(ray));
  }

  /** The share of the sun's light that gets down through it to a height. */
  sunlightAt(y: Node<'float'>): Node<'float'> {
    const above = y.sub(this.#fogFloor).max(0).div(-FOG_HEIGHT).exp().mul(FOG_HEIGHT);
    // Most of what it scatters goes on the same way.
    return above.mul(this.fog.w).mul(-0.4).exp();
  }

  /** The share of light that it lets through. */
  clarity({ from, direction, length }: Ray): Node<'float'> {
    const heightOf = (y: Node<'float'>): Node<'float'> => y.sub(this.#fogFloor).max(0).div(FOG_HEIGHT).toVar();
    const [start, end] = [heightOf(from.y), heightOf(direction.y.mul(length).add(from.y))];
    const climb = start.sub(end).abs().max(1e-3).toVar();
    const mean = start.min(end).negate().exp().mul(climb.negate().exp().oneMinus()).div(climb);
    return mean.mul(length).mul(this.fog.w).negate().exp();
  }
}
