// What all of the weather's shaders read. It is set for each view, by its sector.
import { renderGroup, uniform, vec3 } from 'three/tsl';
import { MathUtils, type Node, type UniformNode, Vector3, Vector4 } from 'three/webgpu';
import type { Ray } from '../../../render/atmosphere/rays.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import { watersOf, waterUnder } from '../../../scene/water.ts';
import type { WeatherState } from '../../../scene/weather.ts';
import { hazeLoss, LOST } from '../air.ts';
import type { Course } from '../course.ts';
import { FlashUniform, whiteIn } from './flash.ts';

/** In seconds and in metres. All of its patterns repeat at this, so single precision is enough. */
export const PERIOD = 64;
/** Stands for no height at all. */
export const NOWHERE = -1e9;
/** What fog and sand send on of the light on level ground. */
const [MIST, SAND] = [new Vector3(0.72, 0.75, 0.79), new Vector3(0.5, 0.3, 0.13)];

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
  readonly #fogFloor = number();
  /** One over the height in which it thins by a factor of e. */
  readonly #fogThinning = number();

  enter(tools: PartTools, view: View, course: Course | null): void {
    const [{ world, clock }, { origin }] = [tools.engine, tools.slots];
    const [sector, head] = [view.sector ?? null, judgedFrom(view)];
    this.flash.enter(tools, view);
    this.white.value.copy(whiteIn(tools, sector));
    this.head.value.set(head[0] - origin[0], head[1] - origin[1], head[2] - origin[2]);
    this.time.value = MathUtils.euclideanModulo(clock.time, PERIOD);
    this.ground.value.setScalar(0);
    this.fog.value.setScalar(0);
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
      .lerp(SAND, MathUtils.smoothstep(state.sand, 0, 0.3))
      .multiply(this.white.value);
    this.fog.value.set(color.x, color.y, color.z, density);
    this.#fogThinning.value = 1 / 220;
  }

  /** The fog's colour in a direction. */
  fogAlong(direction: Node<'vec3'>): Node<'vec3'> {
    return vec3(this.fog.rgb).mul(direction.y.mul(0.25).add(1)).mul(this.flash.gainAlong(direction));
  }

  /** The share of light that it lets through. Call it within a `Fn`. */
  clarity({ from, direction, length }: Ray): Node<'float'> {
    const heightOf = (y: Node<'float'>): Node<'float'> => y.sub(this.#fogFloor).max(0).mul(this.#fogThinning).toVar();
    const [start, end] = [heightOf(from.y), heightOf(direction.y.mul(length).add(from.y))];
    const climb = start.sub(end).abs().max(1e-3).toVar();
    const mean = start.min(end).negate().exp().mul(climb.negate().exp().oneMinus()).div(climb);
    return mean.mul(length).mul(this.fog.w).negate().exp();
  }
}
