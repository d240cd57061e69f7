import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { restOf } from '../../saving/rest.ts';
import type { Place } from '../messages.ts';
import { FLAGS, Flag, LARGEST_MOTION, PERSON, PERSON_BYTES, POSE_HEADER, writeMotion, writePerson } from '../poses.ts';
import { message, Op, RATE, viewOf } from '../wire.ts';

/** A head that goes this many metres between two poses, in the person's own scale, has jumped. */
const JUMP = 5;
/** What is held is sent this much oftener than the server ticks, so that each tick has a new pose. */
const HELD_SPEEDUP = 1.5;
export const MOST_HELD = 32;

/** Sends this participant's own poses, when they have changed. */
export class Sender {
  readonly person = new Float64Array(PERSON);
  readonly #send: (bytes: Uint8Array) => void;
  readonly #bytes = new Uint8Array(POSE_HEADER + PERSON_BYTES + MOST_HELD * LARGEST_MOTION);
  readonly #head = new Float64Array(3);
  /** The last message, with no time in it. */
  #last = new Uint8Array();
  #place: Place | undefined;
  #due = 0;
  #jumps = 0;
  #epoch = 0;

  constructor(send: (bytes: Uint8Array) => void) {
    this.#send = send;
  }

  /** On a new link, or after a correction, all is sent afresh. */
  restart(epoch: number): void {
    this.#epoch = epoch;
    this.#last = new Uint8Array();
    this.#place = undefined;
  }

  /** Call it once `person` is filled in, or with no `place` if there is no head. `held` has each node with its handle. */
  update(given: Place | null, held: readonly [Node, number][], anchor: Vec3, wall: number): void {
    const now = performance.now();
    if (now < this.#due || (!given && held.length === 0)) return;
    const place = given ?? { sector: null, scale: 1 };
    const interval = 1000 / RATE / (held.length > 0 ? HELD_SPEEDUP : 1);
    this.#due = Math.max(this.#due + interval, now + interval / 2);
    const { person } = this;
    const moved = place.sector !== this.#place?.sector || place.scale !== this.#place.scale;
    if (moved) this.#send(message(Op.Place, place));
    if (moved || Math.hypot(...this.#head.map((value, axis) => value - person[axis])) > JUMP * place.scale)
      this.#jumps ^= Flag.Jumps;
    this.#place = place;
    this.#head.set(person.subarray(0, 3));
    person[FLAGS] |= this.#jumps;

    const view = viewOf(this.#bytes);
    this.#bytes.set([Op.Pose, this.#epoch]);
    writePerson(person, anchor, 0, view, POSE_HEADER);
    let end = POSE_HEADER + PERSON_BYTES;
    for (const [node, handle] of held.slice(0, MOST_HELD)) end = writeMotion(handle, restOf(node), view, end);
    if (end === this.#last.length && this.#last.every((byte, at) => byte === this.#bytes[at])) return;
    this.#last = this.#bytes.slice(0, end);
    writePerson(person, anchor, wall, view, POSE_HEADER);
    this.#send(this.#bytes.slice(0, end));
  }
}
