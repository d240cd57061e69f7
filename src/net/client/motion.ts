import { Quaternion, Vector3 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { POSITION } from '../../kernels/layout.ts';
import { restOf } from '../../saving/rest.ts';
import { writeLocal } from '../apply.ts';
import { placePerson } from '../participant.ts';
import { MOTION, type NodeRecord } from '../patch.ts';
import { FLAGS, Flag, PERSON, PERSON_BYTES, POSE, POSES_HEADER, readMotions, readPerson, slotAt } from '../poses.ts';
import { viewOf } from '../wire.ts';
import { Track } from './track.ts';

/** The seconds in which a wrong prediction shrinks by e. */
const CORRECTION = 0.12;

interface Mover {
  readonly track: Track;
  /** The server's own last pose, whose quaternion the track may have negated. Null while it is still moving. */
  exact: Float64Array | null;
  /** From the true pose to where it was predicted to be. */
  error?: { position: Vector3; rotation: Quaternion };
}

export interface Cast {
  byHandle(handle: number): Node | undefined;
  /** Nothing for this machine's own participant. */
  bySlot(slot: number): Node | undefined;
  /** Whether this machine moves it for now. */
  predicts(node: Node): boolean;
}

/** Moves people and things along the poses that are streamed. */
export class Motion {
  readonly #cast: Cast;
  readonly #people = new Map<Node, Track>();
  readonly #things = new Map<Node, Mover>();
  readonly #person = new Float64Array(PERSON);
  readonly #pose = new Float64Array(POSE);

  constructor(cast: Cast) {
    this.#cast = cast;
  }

  hear(message: Uint8Array, anchor: Vec3, now: number): void {
    const view = viewOf(message);
    // The header has the low 32 bits of the server's wall clock.
    const wall = Math.round(now) + ((view.getUint32(4, true) - Math.round(now)) | 0);
    const end = POSES_HEADER + view.getUint16(2, true) * PERSON_BYTES;
    for (let at = POSES_HEADER; at < end; at += PERSON_BYTES) {
      const node = this.#cast.bySlot(slotAt(view, at));
      if (!node) continue;
      const track = this.#people.get(node) ?? new Track(3);
      const person = new Float64Array(PERSON);
      const taken = readPerson(view, at, anchor, wall, person);
      const jumps = (((track.last?.[FLAGS] ?? 0) ^ person[FLAGS]) & Flag.Jumps) !== 0;
      this.#people.set(node, track);
      track.add(person, taken, now, jumps);
    }
    readMotions(view, end, (handle, pose) => {
      const node = this.#cast.byHandle(handle);
      if (node?.alive) this.#add(node, pose.slice(), wall, now).exact = null;
    });
  }

  #add(node: Node, pose: Float64Array, wall: number, now: number): Mover {
    let mover = this.#things.get(node);
    if (!mover) {
      mover = { track: new Track(1), exact: null };
      mover.track.add(restOf(node).slice(0, POSE), wall - 50, now);
      this.#things.set(node, mover);
    }
    mover.track.add(pose, wall, now);
    return mover;
  }

  /** Takes the exact pose of a node that is under way, to be reached in its turn. Returns whether it has. */
  settle(node: Node, { position, rotation, handle, parent, add, set }: NodeRecord, wall: number, now: number): boolean {
    const predicted = this.#cast.predicts(node);
    const isReparented = parent !== undefined && (position || rotation);
    if (!predicted && (isReparented || add?.InSector !== undefined || set?.InSector)) this.#things.delete(node);
    const mover = this.#things.get(node);
    if ((!mover && !predicted) || (handle === undefined && !position && !rotation)) return false;
    const before = handle === undefined ? (mover?.track.last ?? restOf(node)) : [0, 0, 0, 0, 0, 0, 1];
    const exact = Float64Array.from(
      { length: POSE },
      (_, i) => (i < 3 ? position?.[i] : rotation?.[i - 3]) ?? before[i],
    );
    this.#add(node, exact.slice(), wall, now).exact = exact;
    return true;
  }

  /** A node that this machine has been moving goes back, gently, to where the server has it. */
  correct(node: Node, now: number): void {
    const mover = this.#things.get(node);
    if (!mover) return;
    const pose = this.#pose;
    mover.track.read(now, pose);
    const position = new Vector3(...node.position).sub(new Vector3().fromArray(pose));
    const rotation = new Quaternion(...node.rotation).multiply(new Quaternion().fromArray(pose, 3).invert());
    mover.error = { position, rotation };
  }

  /** `seconds` have passed since the last call. */
  update(now: number, seconds: number): void {
    for (const [node, track] of this.#people) {
      if (!node.alive) this.#people.delete(node);
      if (!node.alive || track.isOver) continue;
      track.read(now, this.#person);
      placePerson(node, this.#person);
    }
    for (const [node, mover] of this.#things) {
      if (!node.alive) this.#things.delete(node);
      else if (!this.#cast.predicts(node)) this.#place(node, mover, now, seconds);
    }
  }

  #place(node: Node, mover: Mover, now: number, seconds: number): void {
    const { track, exact, error } = mover;
    const pose = this.#pose;
    track.read(now, pose);
    if (error) {
      const kept = Math.exp(-seconds / CORRECTION);
      error.position.multiplyScalar(kept);
      error.rotation.slerp(new Quaternion(), 1 - kept);
      new Vector3().fromArray(pose).add(error.position).toArray(pose);
      pose.set(new Quaternion().fromArray(pose, 3).premultiply(error.rotation).toArray(), 3);
      if (!(error.position.length() > 1e-3 || Math.abs(error.rotation.w) < 1 - 1e-6)) mover.error = undefined;
    }
    const rests = exact && track.isOver && !mover.error;
    writeLocal(node, MOTION, POSITION, rests ? exact : pose);
    if (rests) this.#things.delete(node);
  }

  has(node: Node): boolean {
    return this.#things.has(node);
  }

  clear(): void {
    this.#people.clear();
    this.#things.clear();
  }
}
