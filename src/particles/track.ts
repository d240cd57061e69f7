import { Box3, Matrix4, Vector3 } from 'three';

interface Key {
  readonly time: number;
  readonly matrix: Matrix4;
}

/** A move is a jump, and leaves no trail, if it is longer than this many metres and so many times as fast as the one before. */
const JUMP_LENGTH = 2;
const JUMP_SPEEDUP = 4;
/** A move that follows another within this many seconds goes on from it. */
export const STEADY = 0.11;

/** Where an emitter has lately been, so that particles born between frames start where it then was. */
export class Track {
  /** What `read` last found. */
  readonly pose = new Matrix4();
  readonly velocity = new Vector3();
  /** Around every place in it, and its highest speed. Both may be larger than they need be. */
  readonly box = new Box3();
  topSpeed = 0;
  #keys: Key[] = [];
  /** The key that `pose` is a copy of. */
  #resting: Key | null = null;
  #cursor = 0;
  #lastMove = { time: -Infinity, speed: 0 };
  /** What lies before this is never rewritten. */
  #jumped = -Infinity;

  constructor(matrix: Matrix4) {
    this.restart(matrix);
  }

  get #last(): Key {
    return this.#keys[this.#keys.length - 1];
  }

  get latest(): Matrix4 {
    return this.#last.matrix;
  }

  /** It has always been there. */
  restart(matrix: Matrix4): void {
    this.#keys = [];
    this.#jumped = this.#lastMove.time = -Infinity;
    this.#trim(0);
    this.#add({ time: -Infinity, matrix });
  }

  /** It sets off at `from`, and has come here by `to`. What is older than `kept` is forgotten. */
  move(matrix: Matrix4, from: number, to: number, kept: number): void {
    const length = placeOf(matrix).distanceTo(placeOf(this.latest));
    const before = from - this.#lastMove.time < STEADY ? this.#lastMove.speed : 0;
    const speed = to > from ? length / (to - from) : 0;
    const left = Math.max(from, this.#jumped);
    this.#lastMove = { time: to, speed };
    if (to <= left || (length > JUMP_LENGTH && speed > JUMP_SPEEDUP * before)) this.jump(matrix, left);
    else {
      this.#cut(left);
      this.#add({ time: to, matrix });
    }
    // Half at a time, so that the box is seldom made again.
    const half = this.#keys.length >> 1;
    if (this.#keys[half].time < kept) this.#trim(half);
  }

  /** It is there from that time on. */
  jump(matrix: Matrix4, time: number): void {
    this.#jumped = Math.max(this.#jumped, time);
    this.#cut(this.#jumped);
    if (this.#keys.at(-2)?.time === this.#jumped) this.#keys.pop();
    this.#add({ time: this.#jumped, matrix });
  }

  /** Has it end at a time, with the pose that it then has. */
  #cut(time: number): void {
    let { matrix } = this.#last;
    if (this.#last.time > time) {
      this.read(time);
      matrix = this.pose.clone();
      while (this.#keys.length > 1 && this.#last.time > time) this.#keys.pop();
    }
    if (this.#last.time < time) this.#add({ time, matrix });
  }

  #trim(count: number): void {
    const kept = this.#keys.slice(count);
    this.#keys = [];
    this.#cursor = this.topSpeed = 0;
    this.box.makeEmpty();
    for (const key of kept) this.#add(key);
  }

  #add(key: Key): void {
    const last = this.#keys.at(-1);
    const place = placeOf(key.matrix);
    if (last && key.time > last.time)
      this.topSpeed = Math.max(this.topSpeed, place.distanceTo(placeOf(last.matrix)) / (key.time - last.time));
    this.box.expandByPoint(place);
    this.#keys.push(key);
  }

  /** Sets `pose` and `velocity` to what they were at a time. */
  read(time: number): void {
    const keys = this.#keys;
    let at = Math.min(this.#cursor, keys.length - 1);
    while (at > 0 && keys[at].time >= time) at--;
    while (at + 1 < keys.length && keys[at + 1].time < time) at++;
    this.#cursor = at;
    const from = keys[at];
    const to = keys[at + 1];
    if (!to || to.matrix === from.matrix || time <= from.time) {
      if (this.#resting === from) return;
      this.#resting = from;
      this.pose.copy(from.matrix);
      this.velocity.set(0, 0, 0);
      return;
    }
    const [a, b, span] = [from.matrix.elements, to.matrix.elements, to.time - from.time];
    for (let i = 0; i < 15; i++) this.pose.elements[i] = a[i] + ((b[i] - a[i]) * (time - from.time)) / span;
    this.velocity.set(b[12] - a[12], b[13] - a[13], b[14] - a[14]).divideScalar(span);
    this.#resting = null;
  }
}

const placeOf = (matrix: Matrix4): Vector3 => new Vector3().setFromMatrixPosition(matrix);
