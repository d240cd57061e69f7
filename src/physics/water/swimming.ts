// How a character moves in water.
import { MathUtils, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { type Context, STEP } from '../actors/actor.ts';
import type { Character } from '../components/index.ts';
import { bounded } from '../solid.ts';
import { deepen, surfaceAt, waterAt } from './surface.ts';

type Values = ComponentValues<typeof Character>;

/** As shares of its height, the depths of its feet: at which it floats, at which it stands up again, and at which its eyes are under. */
export const [FLOATS, STANDS, UNDER] = [0.76, 0.73, 0.92];
/** With less than this share in the water, as when a wave drops away, it falls. */
const FALLS = 0.4;
/** Down to this share, it comes up by itself even while it swims along. */
const SHALLOW = 1.1;
/** In m/s at a scale of 1: how fast it drifts up, and the least stroke that counts. */
const [DRIFT, IDLE] = [0.4, 0.05];
/** In 1/s: how fast it takes up a stroke, stops a plunge, and closes on the surface. */
const [STROKE, PLUNGE, BOB] = [3, 9, 4];
/** The share of its pace that water up to its chest takes. */
const WADING = 0.55;
/** Rising faster than this, in m/s, it is leaping out. */
const LEAPING = 1;

export class Swimmer {
  swimming: boolean;
  submerged: boolean;
  /** Whether it began to swim in this step. */
  hasEntered = false;
  /** The water's velocity. */
  readonly flow = new Vector3();
  readonly #context: Context;
  readonly #height: number;
  readonly #scale: number;
  /** Of its feet. */
  #depth = 0;

  constructor(context: Context, height: number, scale: number, memo = 0) {
    [this.#context, this.#height, this.#scale] = [context, height, scale];
    [this.swimming, this.submerged] = [memo > 0, memo > 1];
  }

  get memo(): number {
    return Number(this.swimming) + Number(this.submerged);
  }

  /** The share of its pace that wading leaves it. */
  get pace(): number {
    return 1 - WADING * Math.min(this.#depth / (FLOATS * this.#height), 1);
  }

  /** Whether the water is too deep for a stance of this height. */
  covers(height: number): boolean {
    return this.swimming || this.#depth > FLOATS * height;
  }

  /** At the start of each step. `rise` is its own speed upwards. */
  feel({ swims, flying }: Values, sector: Node | null, feet: Vector3, grounded: boolean, rise: number): void {
    this.#depth = swims && !flying ? this.#sound(sector, feet) : 0;
    const [share, was] = [this.#depth / this.#height, this.swimming];
    this.swimming = was ? share > (grounded ? STANDS : FALLS) : share > FLOATS && rise < LEAPING * this.#scale;
    this.submerged = this.swimming && share > UNDER;
    this.hasEntered = this.swimming && !was;
  }

  #sound(sector: Node | null, feet: Vector3): number {
    const [{ waters }, height] = [this.#context.floating, this.#height];
    const water = waters.length > 0 && waterAt(waters, sector, feet.clone().setY(feet.y + height / 2), feet.y);
    if (!water) return 0;
    // Were short waves left out, they would break over its head.
    const surface = surfaceAt(water, feet, height / 4);
    deepen(surface, water, feet, feet.y + height, height / 4);
    this.flow.copy(surface.velocity);
    return Math.max(surface.height - feet.y, 0);
  }

  /** Brings its velocity through the water one step nearer to its stroke. If it `climbs`, it hauls itself out at the surface. */
  swim(own: Vector3, { move, swimSpeed, jumpHeight }: Values, climbs: boolean): void {
    const [depth, height, scale] = [this.#depth, this.#height, this.#scale];
    const stroke = bounded(new Vector3(...move))
      .clampLength(0, swimSpeed)
      .multiplyScalar(scale);
    const drift = depth < SHALLOW * height ? 3 * DRIFT : stroke.length() < IDLE * scale ? DRIFT : 0;
    const toSurface = (depth - FLOATS * height) * BOB;
    const rise = stroke.y < -IDLE * scale ? stroke.y : Math.min(Math.max(stroke.y, drift * scale), toSurface);
    const y = MathUtils.damp(own.y, rise, PLUNGE, STEP);
    own.lerp(stroke, 1 - Math.exp(-STROKE * STEP)).setY(y);
    if (!climbs || this.submerged) return;
    own.y = Math.sqrt(Math.max(-2 * this.#context.gravity.y * scale * (depth + jumpHeight * scale), 0));
    this.swimming = false;
  }
}
