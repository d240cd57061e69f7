import { Box3, Matrix4, Vector3 } from 'three';

interface Key {
  readonly time: number;
  readonly matrix: Matrix4;
}

/** Any faster, in metres a second, and a move is a jump, which leaves no trail. */
const JUMP_SPEED = 1000;
const JUMP_LENGTH = 10;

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

  constructor(matrix: Matrix4) {
    this.restart(matrix);
  }

  get latest(): Matrix4 {
    return this.#keys[this.#keys.length - 1].matrix;
  }

  /** It has always been there. */
  restart(matrix: Matrix4): void {
    this.#keys = [];
    this.#trim(0);
    this.#add({ time: -Infinity, matrix });
  }

  /** It stood still until `from`, and has come here by `to`. What is older than `kept` is forgotten. */
  move(matrix: Matrix4, from: number, to: number, kept: number): void {
    const last = this.#keys[this.#keys.length - 1];
    const length = placeOf(matrix).distanceTo(placeOf(last.matrix));
    const left = Math.max(from, last.time);
    const jumped = to <= left || length > Math.max(JUMP_LENGTH, JUMP_SPEED * (to - left));
    if (last.time === to && this.#keys.at(-2)?.time === to) this.#keys.pop();
    else if (last.time < (jumped ? to : left)) this.#add({ time: jumped ? to : left, matrix: last.matrix });
    this.#add({ time: to, matrix });
    // Half at a time, so that the box is seldom made again.
    const half = this.#keys.length >> 1;
    if (this.#keys[half].time < kept) this.#trim(half);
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
