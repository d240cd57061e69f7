import { Box3, Matrix4, Vector3 } from 'three';
import { FIXED_RATE } from '../core/clock.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Random } from '../core/random.ts';
import { living } from '../scene/placement.ts';
import { downwind } from '../scene/wind.ts';
import { reachOf } from './bounds.ts';
import { mix } from './chance.ts';
import { collide, type Impact } from './collisions.ts';
import type { Emitter, EmitterValues, ParticleEffect } from './components.ts';
import type { PlacedField } from './fields.ts';
import type { Forces } from './forces.ts';
import { BORN, CLEAR_UNTIL, CLEAR_X, SINCE, X } from './layout.ts';
import { demandOf, limitOf } from './limits.ts';
import type { Memory } from './memory.ts';
import { Obstacles } from './obstacles.ts';
import { lengthOf } from './schedule.ts';
import { type Ground, longestLife, STEP, Stream } from './stream.ts';
import { Surface } from './surface.ts';
import { STEADY, Track } from './track.ts';

/** What all systems of an engine go by. */
export interface Setting {
  readonly engine: CoreEngine;
  readonly memory: Memory;
  readonly forces: Forces;
  /** The share of colliding particles that the world can afford. */
  collidingShare: number;
  warn(code: string, message: string): void;
}

/** One emitter of a system. A sub-emitter comes after its parent, whose place in the list it gives. */
export interface Layer {
  readonly node: Node;
  readonly values: EmitterValues;
  readonly parent: number | null;
}

/** Sums of frame times fall just short of the instants that they stand for. */
export const ROUNDING = 1e-7;
/** The epoch follows the clock by this many seconds at a time, and the anchor follows the node by this many metres. */
const [ERA, ROAMING] = [32, 256];
/** `hit` events in a fixed step, of one system. */
const MOST_REPORTS = 64;

export const tickAt = (time: number): number => Math.floor((time + ROUNDING) * FIXED_RATE);

/**
 * An `Emitter` with its sub-emitters, or a `ParticleEffect`. It runs only when it is asked for its particles, and then
 * replays as much of the past as can still show.
 */
export class System implements Ground {
  readonly node: Node;
  readonly type: typeof Emitter | typeof ParticleEffect;
  readonly streams: readonly Stream[];
  readonly memory: Memory;
  readonly track: Track;
  readonly anchor = new Vector3();
  readonly local: boolean;
  /** It collides, so it runs at each fixed step, and is drawn a step behind, as bodies are. */
  readonly solid: boolean;
  /** In the world. */
  readonly bounds = new Box3();
  epoch = 0;
  scale = 1;
  sector: Node | null = null;
  /** Its particles have been brought to this time. */
  time = -Infinity;
  /** No particle shows outside these times. */
  opens = -Infinity;
  ends = Infinity;
  /** For how long a birth can still show. */
  span = 0;
  /** Until then it holds something that a replay would not give. */
  remembersUntil = -Infinity;
  readonly appeared: number;
  /** When it was last drawn or read. */
  seen = -Infinity;
  readonly #setting: Setting;
  #reach = new Box3();
  /** Where the particles from before the latest edits can get to, and until when. */
  #earlier = { reach: new Box3(), until: -Infinity };
  #movedAt = -Infinity;
  /** Whether `finished` is still to come. */
  #unfinished = false;
  #reachSpeed = 0;
  #reports = 0;
  /** When the last particle from before the latest edit is gone. */
  #lastOut = -Infinity;

  constructor(setting: Setting, type: System['type'], layers: readonly Layer[], sector: Node | null) {
    const [{ node, values }] = layers;
    const streams: Stream[] = [];
    this.#setting = setting;
    this.appeared = setting.engine.clock.time;
    this.node = node;
    this.type = type;
    this.sector = sector;
    this.memory = setting.memory;
    this.local = values.local;
    for (const layer of layers)
      streams.push(new Stream(this, layer.node, layer.values, layer.parent === null ? null : streams[layer.parent]));
    this.streams = streams;
    this.solid = streams.some(({ collides }) => collides);
    this.track = new Track(new Matrix4().makeScale(0, 0, 0));
    this.restart();
  }

  /** Whether no time has passed since it appeared. */
  get isNew(): boolean {
    return this.#setting.engine.clock.time === this.appeared;
  }

  isOpenAt(time: number): boolean {
    return time >= this.opens - ROUNDING && time <= this.ends + STEP;
  }

  /** Forgets its past: it has always been as it now is. */
  restart(): void {
    this.track.restart(this.#poseNow());
    // A restore may have brought another seed.
    for (const stream of this.streams) stream.schedule = { ...stream.schedule, key: 0 };
    this.#earlier.until = -Infinity;
    this.commit(-Infinity);
    this.#unfinished = this.ends > -Infinity;
  }

  /** True at the one fixed step at which its last particle has gone, unless it is about to start again. */
  finishesAt(time: number): boolean {
    const [{ latest, values }] = this.streams;
    const was = this.#unfinished;
    if (latest.emitting && (!values.emitting || latest.start !== values.start)) return false;
    this.#unfinished = this.ends > time + ROUNDING;
    return was && !this.#unfinished;
  }

  get shown(): boolean {
    return this.streams.some(({ shown }) => shown);
  }

  /** Whether it changes the world, and so runs even where nobody looks. */
  get acts(): boolean {
    return this.streams.some(({ collides, values, shown }) => collides && shown && (values.push || values.reportHits));
  }

  /** A solid one goes by the shared pose, so that its hits do not depend on how frames are drawn. */
  #poseNow(): Matrix4 {
    const matrix = this.solid ? this.node.worldMatrix : this.node.drawnMatrix;
    return matrix.every(Number.isFinite) ? new Matrix4().fromArray(matrix) : this.track.latest;
  }

  /** Whether it can take these layers as an edit, and keep its particles. */
  fits(layers: readonly Layer[]): boolean {
    const same = ({ node, values, parent }: Layer, index: number): boolean => {
      const stream = this.streams[index];
      const collides = values.collision !== 'none' && !this.local;
      return (
        stream.node === node && stream.parent === (this.streams[parent ?? -1] ?? null) && stream.collides === collides
      );
    };
    return layers.length === this.streams.length && layers[0].values.local === this.local && layers.every(same);
  }

  /** Has its particles move by these values from `time` on. Those that are out keep their places and velocities. */
  commit(time: number, edits = this.streams.map(({ latest }) => latest)): void {
    const roots = this.streams.filter(({ parent }) => !parent);
    const wasOpen = time > -Infinity && this.isOpenAt(time);
    if (!wasOpen || this.time < time - ROUNDING) this.sleep();
    if (!wasOpen) this.#lastOut = -Infinity;
    else if (roots.some(({ values }) => values.emitting))
      this.#lastOut = Math.max(this.#lastOut, Math.min(time + this.span, this.ends));
    if (this.#lastOut > time) {
      const { reach, until } = this.#earlier;
      this.#earlier = { reach: until > time ? reach.union(this.#reach) : this.#reach, until: this.#lastOut };
    }
    // With none out, it has an empty past, which a replay must not fill in.
    if (!wasOpen && time > -Infinity && edits[0].start === this.streams[0].values.start) {
      this.#recentre(time);
      this.time = time;
      for (const stream of this.streams) stream.emittedTo = time;
    }

    this.scale = this.local ? 1 : Math.max(this.track.latest.getMaxScaleOnAxis(), 1e-12);
    for (const [index, stream] of this.streams.entries()) {
      if (this.time > -Infinity && !stream.stepped) stream.advance(this.time - this.lag);
      this.#adopt(stream, edits[index], index, time);
    }
    for (const stream of this.streams.toReversed())
      stream.span = longestLife(stream.values) + 2 * STEP + Math.max(0, ...stream.children.map(({ span }) => span));
    const lastShown = ({ values, schedule, span }: Stream): number =>
      values.emitting && (values.rate > 0 || values.bursts.length > 0)
        ? (schedule.start ?? 0) + lengthOf(values) + span
        : -Infinity;
    this.span = Math.max(...roots.map(({ span }) => span));
    this.remembersUntil = Math.max(time + this.span, this.#lastOut);
    this.opens =
      this.#lastOut > time ? -Infinity : Math.min(...roots.map(({ schedule }) => schedule.start ?? -Infinity));
    this.ends = Math.max(this.#lastOut, ...roots.map(lastShown));
    this.survey();
  }

  #adopt(stream: Stream, values: EmitterValues, index: number, time: number): void {
    const { engine, forces } = this.#setting;
    const { values: old, node, schedule } = stream;
    const { start, seed } = values;
    // An edit is taken up at a fixed step, which may be just after the start that it gives.
    if (start !== schedule.start && start !== null)
      stream.emittedTo = Math.min(stream.emittedTo, Math.max(start, time - stream.span) - 2 * ROUNDING);
    const name = seed ?? `${node.id}/${start === null ? '' : Math.round(start * 1000)}`;
    const key =
      schedule.key !== 0 && old.seed === seed && old.start === start
        ? schedule.key
        : mix(new Random(`${engine.random.seed}/${name}`).next() * 2 ** 32, index);
    stream.values = values;
    stream.schedule = { values, key, start, share: 1 };
    const top = living(values.surface) ?? node;
    if (values.shape !== 'mesh') stream.surface = null;
    else if (stream.surface?.top !== top || stream.surface.isOutdated()) stream.surface = new Surface(top, this.node);
    const wind = this.local ? null : forces.winds.get(this.sector);
    stream.wind = wind && values.windShare > 0 ? { ...wind, speed: wind.speed * values.windShare } : null;
    stream.air.fromArray(values.wind);
    if (stream.wind) stream.air.addScaledVector(new Vector3(...downwind(stream.wind)), stream.wind.speed);
    stream.acceleration
      .fromArray(values.acceleration)
      .multiplyScalar(this.scale)
      .addScaledVector(new Vector3(...forces.gravity), values.gravity)
      .addScaledVector(stream.air, values.drag);
  }

  /** Whether its sector's `Wind` reaches it. */
  get isInTheOpen(): boolean {
    return !this.local && this.streams.some(({ latest }) => latest.windShare > 0);
  }

  meets({ sector, reach }: PlacedField): boolean {
    return !this.local && sector === this.sector && (!reach || reach.intersectsBox(this.bounds));
  }

  /** Works out where its particles can get to, which fields they may meet there, and how many it may have. */
  survey(): void {
    const { forces, collidingShare, warn } = this.#setting;
    for (const stream of this.streams) stream.fields = [];
    // A field may carry them into another.
    for (let found = -1, near: PlacedField[] = []; near.length > found; ) {
      found = near.length;
      for (const stream of this.streams) if (stream.values.fields) stream.fields = near;
      this.#reach = reachOf(this.streams);
      this.#reachSpeed = this.track.topSpeed;
      this.#place();
      near = forces.fields.filter((field) => this.meets(field));
    }
    for (const stream of this.streams) {
      const [demand, limit] = [demandOf(stream), limitOf(stream)];
      const share = Math.min(1, limit / demand) * (stream.collides ? collidingShare : 1);
      stream.schedule = { ...stream.schedule, share };
      // Hits come as they will, and the dead wait for those ahead of them.
      stream.limit = 2 * limit;
      if (demand > limit * 1.001) {
        const { name, id } = stream.node;
        warn(
          'too-many-particles',
          `emitter "${name || id}" is held to ${limit} particles at once, and emits fewer than it asks`,
        );
      }
    }
  }

  #place(): void {
    const { bounds, track } = this;
    bounds.copy(this.#reach);
    if (this.#earlier.until > this.#setting.engine.clock.time) bounds.union(this.#earlier.reach);
    if (this.local) bounds.applyMatrix4(track.latest);
    else bounds.set(bounds.min.add(track.box.min), bounds.max.add(track.box.max));
  }

  /** Notes that its node, from where it was at `from`, comes by `to` to where it now is. Returns whether its scale has changed. */
  follow(from: number, to: number): boolean {
    const { track } = this;
    const pose = this.#poseNow();
    if (pose.equals(track.latest)) return false;
    track.move(pose, from, to, from - this.span);
    if (track.topSpeed > this.#reachSpeed || this.#setting.forces.fields.some(({ reach }) => reach)) this.survey();
    else this.#place();
    return !this.local && Math.abs(pose.getMaxScaleOnAxis() / this.scale - 1) > 1e-6;
  }

  /** `follow`, at a fixed step. One that is moved less often than that takes as long over each move. */
  followStep(time: number): boolean {
    const before = this.track.latest;
    const gap = time - this.#movedAt;
    const rescaled = this.follow(time - STEP, time - STEP + (gap < STEADY ? Math.max(gap, STEP) : STEP));
    if (this.track.latest !== before) this.#movedAt = time;
    return rescaled;
  }

  /** It has been where it now is since that time. */
  jump(time: number): void {
    const pose = this.#poseNow();
    if (!pose.equals(this.track.latest)) this.track.jump(pose, time);
  }

  get lag(): number {
    return this.solid ? STEP : 0;
  }

  /** Frees its particles. They are replayed when they are next wanted. */
  sleep(): void {
    for (const stream of this.streams) {
      stream.swarm.clear();
      stream.emittedTo = -Infinity;
    }
    this.time = -Infinity;
  }

  /** With `acting`, hits in the last step push bodies and are reported. */
  advanceTo(time: number, acting = false): void {
    if (time < this.time - ROUNDING || time - this.time > this.span) this.sleep();
    const { streams, solid } = this;
    this.#recentre(time);
    const first = tickAt(Math.max(this.time, this.opens - STEP, time - this.span)) + 1;
    const last = tickAt(time);
    for (const stream of streams) stream.emittedTo = Math.max(stream.emittedTo, time - stream.span);
    const stepped = solid ? streams : streams.filter((stream) => stream.stepped);
    for (let tick = first; tick <= last && stepped.length > 0; tick++) {
      const [from, to] = [(tick - 1) * STEP, tick * STEP];
      const obstacles = solid ? new Obstacles(this.#setting.engine, this.node, this.sector) : null;
      this.#reports = 0;
      if (solid) for (const stream of stepped) stream.settle(from);
      for (const stream of stepped) {
        stream.emitTo(to + ROUNDING);
        if (obstacles && stream.collides)
          collide(
            stream,
            obstacles,
            to,
            acting && tick === last ? (impact) => this.#act(stream, obstacles, impact) : undefined,
          );
        if (stream.children.length > 0) stream.breed(from, to);
      }
      if (!solid) for (const stream of stepped) stream.settle(to);
    }
    for (const stream of solid ? [] : streams) {
      if (!stream.stepped) stream.swarm.retire(time - this.epoch);
      stream.emitTo(time + ROUNDING);
    }
    this.time = time;
  }

  #act(
    { values, node, shown }: Stream,
    { physics }: Obstacles,
    { other, point, normal, speed, impulse }: Impact,
  ): void {
    if (!shown) return;
    if (values.push && !other.world.isRemote(other) && physics?.bodyOf(other))
      physics.applyImpulse(other, impulse.toArray(), point.toArray());
    if (!values.reportHits || this.#reports++ >= MOST_REPORTS) return;
    node.world.events.emit(
      this.type.events.hit,
      { other, point: point.toArray(), normal: normal.toArray(), speed },
      node,
    );
  }

  #recentre(time: number): void {
    const { anchor, local } = this;
    const m = this.track.latest.elements;
    const fresh = this.time === -Infinity;
    if (fresh || time - this.epoch > 2 * ERA) {
      const epoch = Math.floor(time / ERA) * ERA;
      for (const { swarm, collides } of this.streams)
        for (const column of collides ? [SINCE, BORN, CLEAR_UNTIL] : [SINCE, BORN])
          swarm.shift(column, this.epoch - epoch);
      this.epoch = epoch;
    }
    for (let axis = 0; axis < 3 && !local; axis++) {
      const gap = anchor.getComponent(axis) - m[12 + axis];
      if (!fresh && Math.abs(gap) < ROAMING * this.scale) continue;
      for (const { swarm, collides } of this.streams)
        for (const column of collides ? [X, CLEAR_X] : [X]) swarm.shift(column + axis, gap);
      anchor.setComponent(axis, m[12 + axis]);
    }
  }

  /** Writes the records of a stream's live particles at `out`, relative to a point in the world, and returns how many. */
  pack(stream: Stream, origin: Vec3, style: number, texels: number, out: number): number {
    const { floats, notes, kernels } = this.memory;
    const m = this.track.latest.elements;
    for (let row = 0; row < 3; row++) {
      const at = notes / 4 + row * 4;
      for (let column = 0; column < 3; column++)
        floats[at + column] = this.local ? m[column * 4 + row] : Number(row === column);
      floats[at + 3] = (this.local ? m[12 + row] : this.anchor.getComponent(row)) - origin[row];
    }
    const { x, y, z } = stream.acceleration;
    stream.swarm.select();
    return kernels.pack(this.time - this.lag - this.epoch, x, y, z, stream.values.drag, notes, style, texels, out);
  }
}
