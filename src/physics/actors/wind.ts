import { Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { Weather } from '../../nature/weather/components.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { downwind, type Gust, gustAt, gustsOf, Wind, type WindValues, windIn, windNodeIn } from '../../scene/wind.ts';
import { Body, SoftBody } from '../components/index.ts';
import { bounded, type Solid } from '../solid.ts';
import { type Actor, type Build, type Kind, type Memo, STEP } from './actor.ts';
import { blowOn, dragOn } from './air.ts';
import { type Soft, soft } from './soft.ts';

const TURN = 2 * Math.PI;
/** The eddies that a sheet sheds: their speed across the wind beside that of the gusts, and their two rates in hertz. */
const [EDDY, SLOW, QUICK] = [0.7, 1.7, 2.9];
/** In metres a second: the change of the mean speed that wakes bodies. */
const WAKING = 1;

function shareOf({ motion, node }: Solid): number {
  if (!node.alive) return 0;
  return (motion === 'soft' ? node.get(SoftBody) : motion === 'dynamic' ? node.get(Body) : null)?.windShare ?? 0;
}

/** A `Wind` or a `Weather`. It is built again when it is edited, which wakes what it reaches. */
class Blowing implements Actor {
  readonly #build: Build;
  readonly #sector: Node | null;
  /** Its gusts' time, in steps. It keeps to the clock, but goes back with physics when that alone is rewound. */
  #tick: number;
  /** The clock's own, when it was last looked at. */
  #seen: number | null;
  /** Whether it was the one that applied in its sector. */
  #prevailed: boolean;
  /** Its speed when it last woke things, or -1. The weather's changes with no edit. */
  #wakingSpeed: number;

  constructor(build: Build) {
    const { node, memo, context } = build;
    this.#build = build;
    this.#sector = sectorOf(node);
    this.#tick = memo?.[0] ?? context.clock.tick;
    this.#seen = memo ? null : context.clock.tick;
    this.#prevailed = memo ? memo[1] === 1 : this.#prevails;
    this.#wakingSpeed = memo?.[2] ?? -1;
    this.#wake();
    build.onDrop(() => this.#wake());
  }

  memo(): Memo {
    return [this.#tick, Number(this.#prevailed), this.#wakingSpeed];
  }

  get #prevails(): boolean {
    return windNodeIn(this.#build.context.world, this.#sector) === this.#build.node;
  }

  #solids(): Solid[] {
    return this.#build.context.space.solids.filter(
      (solid): solid is Solid => solid?.layer.sector === this.#sector && shareOf(solid) > 0,
    );
  }

  #wake(): void {
    for (const solid of this.#solids()) solid.wake();
  }

  beforeStep(): void {
    const { context } = this.#build;
    const { tick } = context.clock;
    const prevails = this.#prevails;
    this.#tick = this.#seen === null || tick === this.#seen + 1 ? this.#tick + 1 : tick;
    this.#seen = tick;
    if (prevails !== this.#prevailed) this.#wake();
    this.#prevailed = prevails;
    const values = prevails && windIn(context.world, this.#sector, false, this.#tick * STEP);
    if (!values) return;
    if (this.#wakingSpeed < 0 || Math.abs(values.speed - this.#wakingSpeed) > WAKING) {
      this.#wakingSpeed = values.speed;
      this.#wake();
    }
    const way = new Vector3(...downwind(values));
    const gusts = gustsOf(values, this.#tick * STEP);
    const isGusty = values.speed * values.gusts > 0;
    for (const solid of this.#solids()) {
      if (isGusty && solid.motion === 'soft') solid.wake();
      if (!solid.awake) continue;
      const speed = values.speed * shareOf(solid);
      if (solid.motion === 'soft') this.#flutter(context.actor(soft, solid.node) as Soft, { ...values, speed }, gusts);
      else {
        const { x, z } = solid.centreOfMass;
        const air = way.clone().multiplyScalar(speed * gustAt(gusts, x, z));
        solid.body.AddForce(context.space.scratch.vector(bounded(dragOn(solid, air))));
      }
    }
  }

  /** A sheet that lies along an even wind would stand as still as a board, so eddies run down it. */
  #flutter(body: Soft, values: WindValues, gusts: readonly Gust[]): void {
    const way = new Vector3(...downwind(values));
    const middle = body.solid.centreOfMass;
    const along = values.speed * gustAt(gusts, middle.x, middle.z);
    const across = along * values.gusts * EDDY;
    const [slow, quick] = [SLOW, QUICK].map((rate) => this.#tick * STEP * rate * TURN);
    blowOn(body, (point, air) => {
      const phase = (air.subVectors(point, middle).dot(way) - 0.3 * air.y) * (TURN / body.size);
      const side = across * (0.6 * Math.sin(slow - 1.3 * phase) + 0.4 * Math.sin(quick - 2.2 * phase));
      const rise = across * 0.4 * Math.cos(quick - 1.7 * phase);
      air.set(way.x * along - way.z * side, rise, way.z * along + way.x * side);
      return true;
    });
  }
}

export const wind: Kind = {
  name: 'wind',
  components: [Wind, Weather],
  reads: [Wind, Weather],
  wants: (node) => node.has(Wind) || node.has(Weather),
  build: (build) => new Blowing(build),
};
