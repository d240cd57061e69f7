import { Quaternion } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Held } from '../net/components.ts';
import type { Correct, Place } from '../net/messages.ts';
import { type Participant, placePerson, SELF_STATE } from '../net/participant.ts';
import { handleOf, PERSON, PERSON_BYTES, POSE_HEADER, readMotions, readPerson, SLOTS } from '../net/poses.ts';
import type { Whereabouts } from '../net/service.ts';
import { malformed, message, Op, viewOf } from '../net/wire.ts';
import { InSector, Sector } from '../scene/components.ts';
import type { Peer } from './peer.ts';

/** Under a limit of speed, someone may save up this many seconds of it, since poses come in bunches. */
const SLACK = 1;
const FARTHEST = 1e12;
const MOST_HELD = 32;

const person = new Float64Array(PERSON);

/** A participant's place in a room. It outlasts their connection by the grace time. */
export class Seat {
  readonly person: Participant;
  readonly slot: number;
  /** Null while they are away. */
  peer: Peer | null = null;
  /** When they went away, by `performance.now`. */
  since = 0;
  /** Their latest pose, as it is sent on. */
  readonly record = new Uint32Array(PERSON_BYTES / 4);
  /** Whether there has been one, and the tick that it is for. */
  placed = false;
  changed = -Infinity;
  /** Of the head. */
  x = 0;
  y = 0;
  z = 0;
  sector: Node | null = null;
  scale = 1;
  /** Rises with each correction. */
  epoch = 0;
  readonly near: Seat[] = [];
  /** The latest tick that sent their pose to their neighbours alone. */
  nearTick = -1;
  /** They have missed poses, and need everyone's. */
  stale = true;
  spoke = -Infinity;
  readonly #view = viewOf(new Uint8Array(this.record.buffer));
  readonly #anchor: Vec3;
  #allowed = { metres: 0, at: 0 };
  #unwritten = false;
  #place: Place | undefined;
  readonly #held = new Map<number, Float64Array>();

  constructor(person: Participant, anchor: Vec3) {
    this.person = person;
    this.slot = person.presence.slot;
    this.#anchor = anchor;
  }

  /** Whether others are sent their poses and their voice. */
  get isShown(): boolean {
    return this.placed && this.peer !== null && this.person.role !== 'spectator';
  }

  distanceTo({ x, y, z, sector }: Seat): number {
    return sector === this.sector ? Math.sqrt((x - this.x) ** 2 + (y - this.y) ** 2 + (z - this.z) ** 2) : Infinity;
  }

  /** Takes a `Pose` message, to be sent on at `tick`. */
  hear(bytes: Uint8Array, tick: number, maxSpeed: number | null): void {
    if (bytes.length < POSE_HEADER + PERSON_BYTES) throw malformed('a pose is cut off');
    const view = viewOf(bytes);
    if (bytes.length > POSE_HEADER + PERSON_BYTES) this.#hearHeld(view);
    if (bytes[1] !== (this.epoch & 255)) return;
    const x = view.getInt32(POSE_HEADER + 4, true) / 1000 + this.#anchor[0];
    const y = view.getInt32(POSE_HEADER + 8, true) / 1000 + this.#anchor[1];
    const z = view.getInt32(POSE_HEADER + 12, true) / 1000 + this.#anchor[2];
    if (maxSpeed !== null && !this.#mayGo(Math.hypot(x - this.x, z - this.z), maxSpeed)) {
      this.correct({ position: [this.x, this.y, this.z], sector: this.sector });
      return;
    }
    for (let i = 0; i < this.record.length; i++) this.record[i] = view.getUint32(POSE_HEADER + 4 * i, true);
    this.record[0] = (this.record[0] & ~(SLOTS - 1)) | this.slot;
    [this.x, this.y, this.z] = [x, y, z];
    this.placed = this.#unwritten = true;
    this.changed = tick;
  }

  /** Only level distance counts, since people fall. A step into another sector is free. */
  #mayGo(metres: number, maxSpeed: number): boolean {
    const now = performance.now();
    const saved = Math.min(this.#allowed.metres + (maxSpeed * (now - this.#allowed.at)) / 1000, maxSpeed * SLACK);
    const crosses = this.#place !== undefined && this.#place.sector !== (this.sector?.id ?? null);
    const isFree = !this.placed || crosses || this.person.role !== 'participant';
    this.#allowed = { metres: isFree || metres > saved ? saved : saved - metres, at: now };
    return isFree || metres <= saved;
  }

  #hearHeld(view: DataView): void {
    try {
      readMotions(view, POSE_HEADER + PERSON_BYTES, (handle, pose) => {
        if (this.#held.size < MOST_HELD || this.#held.has(handle)) this.#held.set(handle, pose.slice());
      });
    } catch {
      throw malformed('the pose of a held thing is cut off');
    }
  }

  hearPlace(place: Place): void {
    this.#place = place;
  }

  correct({ position, rotation = null, sector = null }: Whereabouts): void {
    [this.x, this.y, this.z] = position;
    this.peer?.send(
      message(Op.Correct, { epoch: ++this.epoch, position, rotation, sector: sector?.id ?? null } satisfies Correct),
    );
  }

  /** Writes what they have said since the last tick to the world. */
  write(): void {
    const { node, id } = this.person;
    const { world } = node;
    if (this.#place) {
      const { sector, scale } = this.#place;
      const found = world.byId(sector ?? '');
      this.sector = found?.has(Sector) ? found : null;
      if (this.scale !== scale) node.setScale(scale);
      if (this.sector || node.has(InSector)) node.set(InSector, { sector: this.sector });
      this.scale = scale;
      this.#place = undefined;
    }
    if (this.#unwritten) {
      readPerson(this.#view, 0, this.#anchor, 0, person);
      world.withOrigin(SELF_STATE, () => placePerson(node, person));
      this.#unwritten = false;
    }
    if (this.#held.size === 0) return;
    for (const thing of world.store.components.get(Held)?.keys() ?? []) {
      const pose = thing.get(Held)?.by === id ? this.#held.get(handleOf(thing)) : undefined;
      if (!pose?.every((value) => Math.abs(value) < FARTHEST)) continue;
      thing
        .setPosition(pose[0], pose[1], pose[2])
        .setRotation(...new Quaternion().fromArray(pose, 3).normalize().toArray());
    }
    this.#held.clear();
  }
}
