import { Matrix4, Vector3 } from 'three';
import type { Color } from '../../core/color.ts';
import type { Pen } from '../../core/debugging.ts';
import { field } from '../../core/fields.ts';
import type { Mat4, Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { CORNER_BITS, EDGES } from '../../render/debug/wires.ts';

/** Of one kind, in one frame. */
export const MOST_VERTICES = 600_000;
const SEGMENTS = 48;
const AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const IDENTITY = new Matrix4().elements;
const colorField = field.color();

/** A position and a colour each. It notes whether it differs from the frame before. */
export class Vertices {
  data = new Float32Array(6 * 1024);
  count = 0;
  #before = 0;
  #differs = false;

  get changed(): boolean {
    return this.#differs || this.count !== this.#before;
  }

  begin(): void {
    [this.#before, this.count, this.#differs] = [this.count, 0, false];
  }

  /** Takes only whole shapes, of `each` vertices. */
  add(points: ArrayLike<number>, each: number, rgb: Vec3, m: Mat4, origin: Vec3): void {
    const count = Math.floor(Math.min(points.length / 3, MOST_VERTICES - this.count) / each) * each;
    if ((this.count + count) * 6 > this.data.length) {
      const grown = new Float32Array(Math.min((this.count + count) * 2, MOST_VERTICES) * 6);
      grown.set(this.data);
      this.data = grown;
    }
    const { data } = this;
    for (let from = 0, to = this.count * 6; from < count * 3; from += 3, to += 6) {
      for (let axis = 0; axis < 3; axis++) {
        const turned = m[axis] * points[from] + m[4 + axis] * points[from + 1] + m[8 + axis] * points[from + 2];
        const place = Math.fround(turned + m[12 + axis] - origin[axis]) || 0;
        this.#differs ||= data[to + axis] !== place || data[to + 3 + axis] !== Math.fround(rgb[axis]);
        data[to + axis] = place;
        data[to + 3 + axis] = rgb[axis];
      }
    }
    this.count += count;
  }
}

/** What views have drawn in one frame, relative to `origin`. */
export class Sketch implements Pen {
  eye: Vec3 = [0, 0, 0];
  origin: Vec3 = [0, 0, 0];
  sector: Node | null = null;
  readonly edges = new Vertices();
  readonly faces = new Vertices();
  readonly #colors = new Map<string, Vec3>();

  get full(): boolean {
    return Math.max(this.edges.count, this.faces.count) >= MOST_VERTICES;
  }

  begin(eye: Vec3, origin: Vec3, sector: Node | null): void {
    Object.assign(this, { eye, origin, sector });
    this.edges.begin();
    this.faces.begin();
    if (this.#colors.size > 1000) this.#colors.clear();
  }

  #linear(color: Color): Vec3 {
    if (typeof color !== 'string') return color;
    if (!this.#colors.has(color)) this.#colors.set(color, colorField.parse(color, 'pen colour'));
    return this.#colors.get(color) as Vec3;
  }

  line(from: Vec3, to: Vec3, color: Color): void {
    this.lines([...from, ...to], color);
  }

  lines(ends: ArrayLike<number>, color: Color, matrix: Mat4 = IDENTITY): void {
    this.edges.add(ends, 2, this.#linear(color), matrix, this.origin);
  }

  triangles(corners: ArrayLike<number>, color: Color, matrix: Mat4 = IDENTITY): void {
    this.faces.add(corners, 3, this.#linear(color), matrix, this.origin);
  }

  box(min: Vec3, max: Vec3, color: Color, matrix?: Mat4): void {
    const corners = CORNER_BITS.map((bits) => [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? max : min)[axis]));
    this.lines(
      EDGES.flatMap((corner) => corners[corner]),
      color,
      matrix,
    );
  }

  circle(centre: Vec3, axis: Vec3, radius: number, color: Color): void {
    const normal = new Vector3(...axis).normalize();
    const spoke = new Vector3(...AXES[Math.abs(normal.x) < 0.9 ? 0 : 1]).cross(normal).setLength(radius);
    const ends: number[] = [];
    for (let i = 0; i < SEGMENTS; i++)
      ends.push(...spoke.toArray(), ...spoke.applyAxisAngle(normal, (2 * Math.PI) / SEGMENTS).toArray());
    this.lines(ends, color, new Matrix4().setPosition(...centre).elements);
  }

  sphere(centre: Vec3, radius: number, color: Color): void {
    for (const axis of AXES) this.circle(centre, axis, radius, color);
  }
}
