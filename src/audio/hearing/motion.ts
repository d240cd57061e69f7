// How things have moved, as Doppler and delay need to know it.
import { Vector3 } from 'three';

const middle = (a: number, b: number, c: number): number => Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));

/** The median of the last three frames' velocities, in which a jump of any length leaves no trace. */
export class Velocity {
  readonly value = new Vector3();
  readonly #last = new Vector3();
  readonly #before = new Vector3();

  /** Returns false for a move faster than `limit`, which can only be a jump, and is left out. */
  observe(from: Vector3, to: Vector3, dt: number, limit: number): boolean {
    const x = (to.x - from.x) / dt;
    const y = (to.y - from.y) / dt;
    const z = (to.z - from.z) / dt;
    const isMove = x * x + y * y + z * z <= limit * limit;
    const last = this.#last;
    const before = this.#before;
    if (isMove) this.value.set(middle(x, last.x, before.x), middle(y, last.y, before.y), middle(z, last.z, before.z));
    else if (last.x === 0 && last.y === 0 && last.z === 0) this.value.set(0, 0, 0);
    before.copy(last);
    if (isMove) last.set(x, y, z);
    else last.set(0, 0, 0);
    return isMove;
  }

  rest(): void {
    for (const vector of [this.value, this.#last, this.#before]) vector.set(0, 0, 0);
  }
}

/** A time, a position and a velocity, padded so that a ring's length is a power of two. */
const STRIDE = 8;
const MOST_SAMPLES = 8192;
const point = new Vector3();
const other = new Vector3();

// three's own `fromArray` and `toArray` see so many kinds of array that they are slow for all.
function read(data: Float64Array, at: number, out: Vector3): Vector3 {
  return out.set(data[at], data[at + 1], data[at + 2]);
}

function write(data: Float64Array, at: number, { x, y, z }: Vector3): void {
  data[at] = x;
  data[at + 1] = y;
  data[at + 2] = z;
}

/** Where a source was while the sound that is still on its way left it. */
export class Trail {
  readonly #velocity = new Velocity();
  /** A ring, oldest first from `#head`. */
  #data = new Float64Array(4 * STRIDE);
  #head = 0;
  #count = 0;
  /** How many of the latest samples are at rest in one place. */
  #still = 0;

  #at(index: number): number {
    return (this.#head + index * STRIDE) & (this.#data.length - 1);
  }

  clear(): void {
    this.#count = 0;
    this.#velocity.rest();
  }

  record(time: number, position: Vector3, speedOfSound: number): void {
    const velocity = this.#velocity;
    if (this.#count > 0) {
      const last = this.#at(this.#count - 1);
      const dt = time - this.#data[last];
      const moved = !read(this.#data, last + 1, point).equals(position);
      if (!moved && dt === 0) return;
      if (!moved && dt > 0 && this.#still >= 3 && this.#count > 1) {
        this.#data[last] = time;
        return;
      }
      if (!(dt > 0 && velocity.observe(point, position, dt, speedOfSound))) this.#count = 0;
      this.#still = moved ? 0 : this.#still + 1;
    }
    if (this.#count === MOST_SAMPLES) this.#drop();
    if (this.#count * STRIDE === this.#data.length) this.#grow();
    const at = this.#at(this.#count++);
    this.#data[at] = time;
    write(this.#data, at + 1, position);
    write(this.#data, at + 4, velocity.value);
  }

  /**
   * Finds the position and velocity that the source had when the sound that reaches `goal` at `time` left it, and
   * forgets what came before. `slowness` is in seconds a metre.
   */
  heardAt(goal: Vector3, time: number, slowness: number, position: Vector3, velocity: Vector3): void {
    const data = this.#data;
    let ahead = -1;
    while (this.#count > 1) {
      ahead = this.#sinceArrival(1, goal, time, slowness);
      if (ahead < 0) break;
      this.#drop();
    }
    read(data, this.#head + 1, position);
    read(data, this.#head + 4, velocity);
    const behind = this.#count > 1 ? this.#sinceArrival(0, goal, time, slowness) : 0;
    if (behind <= 0) return;
    const next = this.#at(1);
    const share = behind / (behind - ahead);
    position.lerp(read(data, next + 1, other), share);
    velocity.lerp(read(data, next + 4, other), share);
  }

  #sinceArrival(index: number, goal: Vector3, time: number, slowness: number): number {
    const at = this.#at(index);
    return time - this.#data[at] - read(this.#data, at + 1, point).distanceTo(goal) * slowness;
  }

  #drop(): void {
    this.#head = this.#at(1);
    this.#count--;
  }

  #grow(): void {
    const data = new Float64Array(this.#data.length * 2);
    data.set(this.#data.subarray(this.#head));
    data.set(this.#data.subarray(0, this.#head), this.#data.length - this.#head);
    this.#data = data;
    this.#head = 0;
  }
}
