// The splashes that things make where they touch water. They follow drawn poses, so a replica and a wall make their own.
import { Box3, MathUtils, Matrix4, Vector3 } from 'three';
import type { CoreEngine } from '../../core/engine.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { Body } from '../../physics/components/bodies.ts';
import { Character } from '../../physics/components/characters.ts';
import { boxAround, piecesBelow } from '../../physics/fit.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { waterUnder } from '../../scene/water.ts';
import type { WaterBody } from './body.ts';
import { Wake } from './components.ts';
import { GRAVITY, TURN } from './lattice.ts';

/** A round disturbance, whose rings spread from where it was made. */
export interface Splash {
  readonly sector: Node | null;
  readonly x: number;
  readonly z: number;
  readonly time: number;
  readonly life: number;
  readonly radius: number;
  /** Of its commonest rings. */
  readonly length: number;
  readonly slope: number;
  readonly foam: number;
}

/** Seconds between looks at what touches the water. */
const INTERVAL = 0.125;
/** Things farther from the head make none, and past this many the oldest go. */
const [REACH, MOST_SPLASHES] = [140, 400];
/** Metres a second. Anything faster has been put there, and did not pass through the water. */
const FASTEST = 60;

interface Track {
  time: number;
  /** Its ends at the waterline, with their depths under the surface as Y. */
  ends: Vector3[];
}

export class Wakes {
  /** Oldest first. */
  splashes: Splash[] = [];
  readonly #engine: Pick<CoreEngine, 'world' | 'clock'>;
  readonly #boxes = new WeakMap<Node, Box3>();
  #tracks = new Map<Node, Track>();
  #beat = Number.NaN;

  constructor(engine: Pick<CoreEngine, 'world' | 'clock'>) {
    this.#engine = engine;
  }

  update(waters: () => readonly WaterBody[], head: Vec3): void {
    const { world, clock } = this.#engine;
    const beat = Math.floor(clock.time / INTERVAL);
    if (beat === this.#beat) return;
    this.#beat = beat;
    this.splashes = this.splashes.filter(({ time, life }) => time <= clock.time && clock.time < time + life);
    const [bodies, tracks] = [waters(), new Map<Node, Track>()];
    const movers =
      bodies.length > 0 ? world.queryDrawn(Body).filter((node) => node.drawn(Body)?.type !== 'static') : [];
    for (const node of new Set([...world.queryDrawn(Wake), ...world.queryDrawn(Character), ...movers])) {
      const m = node.drawnMatrix;
      if ((m[12] - head[0]) ** 2 + (m[14] - head[2]) ** 2 > REACH ** 2) continue;
      const water = waterUnder(bodies, sectorOf(node), [m[12], m[13], m[14]]);
      const track = water && node.shown && this.#stir(node, water);
      if (track) tracks.set(node, track);
    }
    this.#tracks = tracks;
    this.splashes.splice(0, this.splashes.length - MOST_SPLASHES);
  }

  /** In its own space. */
  #boxOf(node: Node): Box3 {
    const [character, size] = [node.drawn(Character), node.drawn(Wake)?.size];
    if (character) {
      const { radius, height } = character;
      return new Box3(new Vector3(-radius, 0, -radius), new Vector3(radius, height, radius));
    }
    const box = this.#boxes.get(node) ?? boxAround(piecesBelow(node));
    // Its model may yet arrive.
    if (box.isEmpty()) box.setFromCenterAndSize(new Vector3(), new Vector3(0.5, 0.5, 0.5));
    else this.#boxes.set(node, box);
    if (!size) return box;
    return new Box3(
      new Vector3(-size[0] / 2, box.min.y, -size[1] / 2),
      new Vector3(size[0] / 2, box.max.y, size[1] / 2),
    );
  }

  #stir(node: Node, water: WaterBody): Track | null {
    const [{ time }, before] = [this.#engine.clock, this.#tracks.get(node)];
    const [box, matrix] = [this.#boxOf(node), new Matrix4().fromArray(node.drawnMatrix)];
    const { min, max } = box.clone().applyMatrix4(matrix);
    if (min.y > water.level + water.reach + 2 || max.y < water.level - water.reach - 0.3) return null;
    const [middle, size] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
    const width = Math.min(size.x, size.z);
    const toEnd = new Vector3(size.x - width, 0, size.z - width).divideScalar(2);
    const offsets = toEnd.length() > width / 4 ? [toEnd, toEnd.clone().negate()] : [new Vector3()];
    const ends = offsets.map((offset) => {
      const end = offset.clone().add(middle).applyMatrix4(matrix);
      return end.setY(water.sample(end.x, end.z, width).height - min.y);
    });
    const elapsed = time - (before?.time ?? time);
    const radius = Math.max((width / 2) * matrix.getMaxScaleOnAxis(), 0.03);
    if (before?.ends.length !== ends.length || elapsed <= 0 || elapsed > 1) return { time, ends };
    // The waves along the arms of a wake lengthen with the square of the speed.
    const speed = ends[0].distanceTo(before.ends[0]) / elapsed;
    const length = MathUtils.clamp(MathUtils.clamp(0.28 * speed ** 2, 1.7 * radius, 6 * radius), 0.25, 7);
    const period = Math.sqrt((TURN * length) / GRAVITY);
    // Longer rings need fewer splashes to join up.
    if (elapsed < period / 5) return before;

    const strength = node.drawn(Wake)?.strength ?? 1;
    for (const [at, end] of ends.entries()) {
      const last = before.ends[at];
      const [sideways, sinking] = [Math.hypot(end.x - last.x, end.z - last.z) / elapsed, (end.y - last.y) / elapsed];
      const crosses = Math.max(end.y, last.y) > 0 && Math.min(end.y, last.y) < max.y - min.y + 0.1;
      // The Froude number: its speed over that of its own waves.
      const froude = Math.hypot(sideways, 1.5 * sinking) / Math.sqrt(GRAVITY * 2 * radius);
      if (!crosses || sideways > FASTEST || froude * strength < 0.02) continue;
      this.splashes.push({
        ...{ sector: water.sector, x: end.x, z: end.z, time, radius, length, life: 2.5 + 4.5 * period },
        slope: strength * Math.min(froude, 0.8) * Math.min(elapsed / period, 0.5) * 2.2,
        foam: strength * MathUtils.smoothstep(froude, 0.12, 1) * Math.min(0.12 + (sideways * elapsed) / radius, 0.9),
      });
    }
    return { time, ends };
  }
}
