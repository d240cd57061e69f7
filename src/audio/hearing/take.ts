import { Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { MATRIX } from '../../kernels/layout.ts';
import { sectorOf } from '../../scene/sectors.ts';
import type { Voicing } from '../components.ts';
import type { Voice } from '../playback/voice.ts';
import type { Sound } from '../sound.ts';
import { Trail } from './motion.ts';
import { Path } from './routes.ts';

/** A place that sounds come from. It outlives its node until they have arrived. */
export class Emitter {
  node: Node | null;
  readonly position = new Vector3();
  readonly forward = new Vector3(0, 0, -1);
  sector: Node | null = null;
  shown = true;
  readonly takes: Take[] = [];
  /** That of its node's `SoundSource`. */
  current: Take | undefined;
  /** While it is parked: the farthest that its loops carry. */
  reach = 0;
  readonly trail = new Trail();
  readonly path = new Path();
  /** Where it was when the sound that arrives now left it. */
  readonly heardFrom = new Vector3();
  /** The length of the path from there, which is infinite if there is none. */
  distance = Infinity;
  /** The unit vector from the listener towards it. */
  readonly bearing = new Vector3();
  delay = 0;
  doppler = 1;
  /** The cosine for its cone. */
  facing = 1;
  /** One bit for each ray that geometry stops. */
  blocked = 0;
  nextRay = 0;
  /** When a ray was last cast, on the engine's clock. */
  castAt = -Infinity;

  constructor(node: Node | null) {
    this.node = node;
    this.readPose();
    this.readSurroundings();
  }

  readPose(): void {
    if (!this.node) return;
    const { store, index } = this.node;
    store.refresh(this.node);
    // Three rows of four, read in place, since `drawnMatrix` makes an array.
    const rows = store.tree.drawnWorlds.data;
    const at = index * MATRIX;
    this.position.set(rows[at + 3], rows[at + 7], rows[at + 11]);
    this.forward.set(-rows[at + 2], -rows[at + 6], -rows[at + 10]).normalize();
  }

  readSurroundings(): void {
    if (!this.node) return;
    this.sector = sectorOf(this.node);
    this.shown = this.node.shown;
  }
}

/** One playing of a sound, from its start until the last of it has reached the listener. It may or may not have a voice. */
export class Take {
  readonly emitter: Emitter;
  readonly sound: Sound;
  voicing: Voicing;
  /** It was at `offset` at the instant `start`. */
  start: number;
  offset: number;
  /** It sounds at its source between these instants. */
  readonly since: number;
  until = Infinity;
  /** Multiplies its volume: the weight of a zone. */
  level = 1;
  gain = 0;
  /** Its claim to a voice, among those of one priority. */
  claim = 0;
  /** The last frame in which it was given one. */
  chosenIn = -1;
  voice: Voice | undefined;
  /** Whether it has ever had a voice, and whether it has waited for a decoder or for the device. */
  voiced = false;
  awaited = false;
  /** When its voice began: what its sound was, and how far the audio clock had run ahead. */
  began: { values: object; drift: number } | undefined;
  /** Told when its voicing changes, or it stops. */
  readonly #wake: (emitter: Emitter) => void;

  constructor(
    emitter: Emitter,
    sound: Sound,
    voicing: Voicing,
    start: number,
    offset: number,
    wake: (emitter: Emitter) => void,
  ) {
    this.emitter = emitter;
    this.sound = sound;
    this.voicing = voicing;
    this.start = this.since = start;
    this.offset = offset;
    this.#wake = wake;
    emitter.takes.push(this);
    wake(emitter);
  }

  /** Loops included, and negative before its start. */
  positionAt(instant: number): number {
    return this.offset + (instant - this.start) * this.voicing.pitch;
  }

  /** Seconds from an instant until it begins to sound, which are negative once it has. */
  leadAt(instant: number): number {
    // A loop's `offset` wraps round, so a position below 0 is only its previous lap.
    if (this.voicing.loop) return this.since - instant;
    return Math.max(this.since - instant, -this.positionAt(instant) / this.voicing.pitch);
  }

  revoice(voicing: Voicing, now: number): void {
    if (now > this.start) [this.offset, this.start] = [this.positionAt(now), now];
    this.voicing = voicing;
    this.#wake(this.emitter);
  }

  stop(now: number): void {
    this.until = Math.min(this.until, now);
    this.#wake(this.emitter);
  }

  silence(): void {
    this.voice?.release();
    this.voice = undefined;
  }
}
