import { type Matrix4, Vector3 } from 'three';
import { FIXED_RATE } from '../core/clock.ts';
import type { Node } from '../core/node.ts';
import { downwind, gustAt, gustsOf, type WindValues } from '../scene/wind.ts';
import { chance, Draw, mix, varied } from './chance.ts';
import type { EmitterValues } from './components.ts';
import { type PlacedField, shove } from './fields.ts';
import { coast, fall } from './flight.ts';
import { BORN, CLEAR_UNTIL, CLEAR_X, COLLIDING_COLUMNS, COLUMNS, ID, LIFE, SINCE, VX, X } from './layout.ts';
import type { Memory } from './memory.ts';
import { forEachBirth, type Schedule } from './schedule.ts';
import { launch, turnFromUp } from './shapes.ts';
import type { Surface } from './surface.ts';
import { Swarm } from './swarm.ts';
import type { Track } from './track.ts';

export const STEP = 1 / FIXED_RATE;

/** What the streams of one system share. */
export interface Ground {
  readonly memory: Memory;
  readonly track: Track;
  /** Particles' times and places count from these, so that single precision is enough. */
  epoch: number;
  readonly anchor: Vector3;
  /** Whether they are in the node's own space. */
  readonly local: boolean;
  /** Of lengths in that space. */
  scale: number;
}

export function longestLife({ life, lifeVariation }: EmitterValues): number {
  return life * (1 + lifeVariation);
}

/** One emitter's particles in flight. */
export class Stream {
  /** The node whose component it comes from. */
  readonly node: Node;
  readonly parent: Stream | null;
  readonly children: Stream[] = [];
  readonly swarm: Swarm;
  readonly ground: Ground;
  readonly collides: boolean;
  /** As the particles are drawn. Their motion takes an edit up at the next fixed step, as `values`. */
  latest: EmitterValues;
  values: EmitterValues;
  schedule: Schedule;
  surface: Surface | null = null;
  fields: readonly PlacedField[] = [];
  /** Its sector's, with as much of the speed as reaches it. */
  wind: WindValues | null = null;
  /** The mean velocity of that and of its own wind. */
  readonly air = new Vector3();
  /** All that is steady: gravity, the emitter's own, and the wind's share of drag. */
  readonly acceleration = new Vector3();
  /** The most particles that it may hold. */
  limit = 0;
  /** For how long a birth here can still show, through sub-emitters too. */
  span = 0;
  emittedTo = -Infinity;
  shown = true;
  /** Set by `stateAt`, relative to the anchor. */
  readonly place = new Vector3();
  readonly velocity = new Vector3();
  readonly #point = new Vector3();
  readonly #aim = new Vector3();

  constructor(ground: Ground, node: Node, values: EmitterValues, parent: Stream | null) {
    this.ground = ground;
    this.node = node;
    this.parent = parent;
    parent?.children.push(this);
    this.latest = this.values = values;
    this.schedule = { values, key: 0, start: null, share: 0 };
    this.collides = values.collision !== 'none' && !ground.local;
    this.swarm = new Swarm(ground.memory, this.collides ? COLLIDING_COLUMNS : COLUMNS);
  }

  /** Whether it needs every fixed step. Otherwise its particles are placed in closed form, from their birth. */
  get stepped(): boolean {
    const linked = this.parent !== null || this.children.length > 0;
    return linked || this.collides || this.values.turbulence > 0 || this.fields.length > 0;
  }

  /** The most that gusts accelerate its particles. They would cost a calm emitter its closed form. */
  get gustiness(): number {
    const { wind, values } = this;
    return wind && values.turbulence > 0 ? wind.speed * wind.gusts * values.drag : 0;
  }

  get #active(): boolean {
    return this.values.emitting && this.surface?.empty !== true;
  }

  emitTo(time: number): void {
    if (time <= this.emittedTo) return;
    if (this.#active && !this.parent) forEachBirth(this.schedule, this.emittedTo, time, this.#bear);
    this.emittedTo = time;
  }

  /** `at` and `carried` are a parent particle's place and velocity, and `up` is the normal of what it hit. */
  readonly #bear = (time: number, id: number, at?: Vector3, carried?: Vector3, up?: Vector3): void => {
    const { values, swarm, ground } = this;
    const { track, anchor, scale, local } = ground;
    if (swarm.size >= this.limit) swarm.retire(time - ground.epoch - 2 * STEP);
    if (swarm.size >= this.limit) return;
    const point = this.#point;
    const aim = this.#aim;
    launch(values, this.surface, id, point, aim);
    if (!local) track.read(time);
    if (up) {
      turnFromUp(up, point.x * scale, point.y * scale, point.z * scale, point);
      turnFromUp(up, aim.x, aim.y, aim.z, aim);
    } else if (!local) {
      turn(point, track.pose);
      aim.transformDirection(track.pose);
    }
    const m = track.pose.elements;
    if (at) point.add(at);
    else if (!local)
      point.set(point.x + (m[12] - anchor.x), point.y + (m[13] - anchor.y), point.z + (m[14] - anchor.z));
    aim.multiplyScalar(varied(values.speed, values.speedVariation, id, Draw.Speed) * scale);
    if (carried || !local) aim.addScaledVector(carried ?? track.velocity, values.inherit);

    const row = swarm.add() + swarm.base;
    const { capacity } = swarm;
    const { floats, words } = swarm.memory;
    this.#write(X, row, point);
    this.#write(VX, row, aim);
    floats[row + SINCE * capacity] = floats[row + BORN * capacity] = time - ground.epoch;
    floats[row + LIFE * capacity] = varied(values.life, values.lifeVariation, id, Draw.Life);
    words[row + ID * capacity] = id;
    if (this.collides) this.setClear(row - swarm.base, point, time);
    if (this.children.length > 0) this.trigger('birth', time, id, point, aim);
  };

  #write(column: number, at: number, { x, y, z }: Vector3): void {
    const { capacity, memory } = this.swarm;
    memory.floats[at + column * capacity] = x;
    memory.floats[at + (column + 1) * capacity] = y;
    memory.floats[at + (column + 2) * capacity] = z;
  }

  read(column: number, row: number): number {
    const { base, capacity, memory } = this.swarm;
    return memory.floats[base + column * capacity + row];
  }

  set(column: number, row: number, value: number): void {
    const { base, capacity, memory } = this.swarm;
    memory.floats[base + column * capacity + row] = value;
  }

  idOf(row: number): number {
    const { base, capacity, memory } = this.swarm;
    return memory.words[base + ID * capacity + row] | 0;
  }

  setClear(row: number, point: Vector3, time: number): void {
    this.#write(CLEAR_X, this.swarm.base + row, point);
    this.set(CLEAR_UNTIL, row, time - this.ground.epoch);
  }

  /** Gives a particle a place and a velocity, from that time on. */
  redirect(row: number, place: Vector3, velocity: Vector3, time: number): void {
    this.#write(X, this.swarm.base + row, place);
    this.#write(VX, this.swarm.base + row, velocity);
    this.set(SINCE, row, time - this.ground.epoch);
  }

  stateAt(row: number, time: number): void {
    const { place, velocity, acceleration } = this;
    const { drag } = this.values;
    const seconds = Math.max(0, time - this.ground.epoch - this.read(SINCE, row));
    const coasted = coast(drag, seconds);
    velocity.set(this.read(VX, row), this.read(VX + 1, row), this.read(VX + 2, row));
    place.set(this.read(X, row), this.read(X + 1, row), this.read(X + 2, row));
    place.addScaledVector(velocity, coasted).addScaledVector(acceleration, fall(drag, seconds));
    velocity.multiplyScalar(1 - drag * coasted).addScaledVector(acceleration, coasted);
  }

  /** Has the sub-emitters that wait for it emit. A part of a particle is a chance of one. */
  trigger(on: EmitterValues['on'], time: number, id: number, at: Vector3, velocity: Vector3, up?: Vector3): void {
    for (const child of this.children) {
      if (child.values.on !== on || !child.#active) continue;
      const key = mix(id, child.schedule.key);
      const count = Math.floor(child.values.count * child.schedule.share + chance(key, Draw.Children));
      for (let n = 0; n < count; n++) child.#bear(time, mix(key, ~n), at, velocity, up);
    }
  }

  /** Serves the sub-emitters with the lives and deaths after `from` and up to `to`. */
  breed(from: number, to: number): void {
    const { swarm, ground, children } = this;
    if (!children.some(({ values: { on } }) => on === 'death' || on === 'life')) return;
    for (let row = swarm.first; row < swarm.end; row++) {
      const born = this.read(BORN, row) + ground.epoch;
      const death = born + this.read(LIFE, row);
      if (death <= from) continue;
      for (const child of children) {
        const rate = child.values.on === 'life' && child.#active ? child.values.rate * child.schedule.share : 0;
        const key = mix(this.idOf(row), child.schedule.key);
        const first = born + chance(key, Draw.Moment) / rate;
        for (let n = Math.max(0, Math.floor((from - first) * rate) + 1); first + n / rate <= Math.min(to, death); n++) {
          this.stateAt(row, first + n / rate);
          child.#bear(first + n / rate, mix(key, n), this.place, this.velocity);
        }
      }
      if (death > to) continue;
      this.stateAt(row, death);
      this.trigger('death', death, this.idOf(row), this.place, this.velocity);
    }
  }

  /** Moves the particles' state on, and leaves the swarm selected. */
  advance(time: number): void {
    const { swarm, acceleration } = this;
    swarm.retire(time - this.ground.epoch);
    swarm.select();
    const { x, y, z } = acceleration;
    swarm.memory.kernels.advance(time - this.ground.epoch, x, y, z, this.values.drag);
  }

  /** Ends a fixed step, with a kick from all that is not steady. */
  settle(time: number): void {
    if (this.swarm.size === 0) return;
    const { values, ground } = this;
    const { memory, epoch, anchor, scale } = ground;
    this.advance(time);
    if (values.turbulence > 0) {
      const perMetre = 1 / (values.turbulenceSize * scale);
      const turned = time * Math.sqrt(values.turbulence / values.turbulenceSize) * 0.5;
      const gain = values.turbulence * scale * STEP;
      memory.kernels.stir(
        time - epoch,
        gain,
        perMetre,
        anchor.x * perMetre,
        anchor.y * perMetre,
        anchor.z * perMetre,
        turned,
      );
    }
    if (this.wind && this.gustiness > 0) {
      // Gusts are tens of metres long, so the one at its node does for all its particles.
      ground.track.read(time);
      const m = ground.track.pose.elements;
      const excess = this.wind.speed * (gustAt(gustsOf(this.wind, time), m[12], m[14]) - 1);
      shove(memory, downwind(this.wind), excess * values.drag * STEP, time - epoch);
    }
    for (const field of this.fields) field.blow(memory, values, anchor, epoch, time, STEP);
  }
}

/** Applies all of a matrix but its translation. */
function turn(vector: Vector3, { elements: m }: Matrix4): void {
  const { x, y, z } = vector;
  vector.set(m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z);
}
