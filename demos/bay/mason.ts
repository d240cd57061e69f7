// Builds meshes of the bay's one material out of faces, boxes, sheets and tubes.
import { geometry, Mesh, type Node, type Vec2, type Vec3 } from 'cyclorama';
import { Color, Euler, Matrix4, Vector3 } from 'cyclorama/three';
import { PATTERNS, type PatternName } from './patterns.ts';
import { bayMaterial, codeOf } from './surface.ts';

export interface Finish {
  readonly pattern: PatternName;
  readonly color: Vec3;
  /** From 0 to 1: how much it sways or glows, if its pattern does. */
  readonly life: number;
}

export function finish(pattern: PatternName, color: string, life = 0): Finish {
  const { r, g, b } = new Color(color);
  return { pattern, color: [r, g, b], life };
}

export const shaded = ({ pattern, color: [r, g, b], life }: Finish, by: number): Finish => ({
  pattern,
  color: [r * by, g * by, b * by],
  life,
});

export const between = (a: Vec3, b: Vec3, t: number): Vec3 => [
  a[0] + (b[0] - a[0]) * t,
  a[1] + (b[1] - a[1]) * t,
  a[2] + (b[2] - a[2]) * t,
];

/** So many steps from 0 to 1, with both ends. */
export const steps = (count: number): number[] => Array.from({ length: count + 1 }, (_, i) => i / count);

interface SheetOptions {
  both?: boolean;
  /** Its finish from place to place, which must keep to one pattern. */
  vary?(u: number, v: number, point: Vec3): Finish;
  /** In metres. Unless given, they are measured along the sheet. */
  uv?(point: Vec3): Vec2;
}

/** Meshes under 32,768 corners are merged with their like, and so share their draws. */
const MOST_CORNERS = 24000;
const [along, across, normal] = [new Vector3(), new Vector3(), new Vector3()];

export class Mason {
  readonly node: Node;
  #matrix = new Matrix4();
  #positions: number[] = [];
  #normals: number[] = [];
  #uvs: number[] = [];
  #colors: number[] = [];
  #indices: number[] = [];
  #code = 0;
  #repeats = 1;

  private constructor(node: Node) {
    this.node = node;
  }

  /** Hangs all that `work` builds below `node`. */
  static build(node: Node, work: (mason: Mason) => void): Node {
    const mason = new Mason(node);
    work(mason);
    mason.cut();
    return node;
  }

  /** Ends a mesh, so that what follows is culled by itself. */
  cut(): void {
    if (this.#indices.length === 0) return;
    const [positions, normals, uvs, colors] = [this.#positions, this.#normals, this.#uvs, this.#colors];
    const shape = geometry({ positions, normals, uvs, colors, indices: this.#indices });
    this.node.world.spawn({ parent: this.node }, Mesh({ geometry: shape, material: bayMaterial() }));
    [this.#positions, this.#normals, this.#uvs, this.#colors, this.#indices] = [[], [], [], [], []];
  }

  /** Builds in a space that is moved, and turned about Y or by three angles. */
  at(place: Vec3, turn: number | Vec3, work: () => void, scale = 1): void {
    const outer = this.#matrix;
    const angles = typeof turn === 'number' ? new Euler(0, turn, 0) : new Euler(...turn, 'YXZ');
    const inner = new Matrix4().makeRotationFromEuler(angles).scale(along.setScalar(scale));
    this.#matrix = inner.setPosition(...place).premultiply(outer);
    work();
    this.#matrix = outer;
  }

  /** From the present space to the node's. */
  placed(point: Vec3): Vec3 {
    return new Vector3(...point).applyMatrix4(this.#matrix).toArray();
  }

  #begin({ pattern, life }: Finish): number {
    if (this.#indices.length > MOST_CORNERS) this.cut();
    this.#code = codeOf(pattern, life);
    this.#repeats = 1 / PATTERNS[pattern].size;
    return this.#positions.length / 3;
  }

  #vertex(point: Vec3, u: number, v: number, color: Vec3, shade: number): void {
    const m = this.#matrix.elements;
    const [x, y, z] = point;
    this.#positions.push(
      m[0] * x + m[4] * y + m[8] * z + m[12],
      m[1] * x + m[5] * y + m[9] * z + m[13],
      m[2] * x + m[6] * y + m[10] * z + m[14],
    );
    this.#normals.push(normal.x, normal.y, normal.z);
    this.#uvs.push(u * this.#repeats, v * this.#repeats);
    this.#colors.push(color[0] * shade, color[1] * shade, color[2] * shade, this.#code);
  }

  /** A flat, convex polygon, anticlockwise. Its pattern runs along its first edge. `shades` darkens its corners. */
  face(corners: readonly Vec3[], look: Finish, shades?: readonly number[]): void {
    const first = this.#begin(look);
    const [a, b, c] = corners;
    along.set(b[0] - a[0], b[1] - a[1], b[2] - a[2]).normalize();
    normal.crossVectors(along, across.set(c[0] - a[0], c[1] - a[1], c[2] - a[2])).normalize();
    across.crossVectors(normal, along);
    normal.transformDirection(this.#matrix);
    const isPane = look.pattern === 'window';
    // Each building then has other stains.
    const shift = this.#matrix.elements[12] + this.#matrix.elements[14];
    for (let i = 0; i < corners.length; i++) {
      const point = corners[i];
      const u = isPane
        ? Number(i === 1 || i === 2)
        : point[0] * along.x + point[1] * along.y + point[2] * along.z + shift;
      const v = isPane ? Number(i > 1) : point[0] * across.x + point[1] * across.y + point[2] * across.z;
      this.#vertex(point, u, v, look.color, shades?.[i] ?? 1);
      if (i > 1) this.#indices.push(first, first + i - 1, first + i);
    }
  }

  /** An upright rectangle that faces +Z, with shades for its foot and its head. */
  wall(left: number, right: number, low: number, high: number, z: number, look: Finish, foot = 1, head = 1): void {
    // biome-ignore format: one shape a line
    this.face([[left, low, z], [right, low, z], [right, high, z], [left, high, z]], look, [foot, foot, head, head]);
  }

  /** It stands on `foot`. Its top is `taper` narrower on each side. */
  box([x, y, z]: Vec3, [width, height, depth]: Vec3, look: Finish, taper = 0): void {
    // biome-ignore format: one shape a line
    const ring = (w: number, d: number): Vec2[] => [[x - w, z + d], [x + w, z + d], [x + w, z - d], [x - w, z - d]];
    this.prism(ring(width / 2, depth / 2), ring(width / 2 - taper, depth / 2 - taper), y, y + height, look);
  }

  /** Between two convex outlines, which run anticlockwise as seen from above. */
  prism(foot: readonly Vec2[], head: readonly Vec2[], low: number, high: number, look: Finish, top = look): void {
    const [below, above] = [foot.map(([x, z]): Vec3 => [x, low, z]), head.map(([x, z]): Vec3 => [x, high, z])];
    const dark = high - low > 0.5 ? 0.72 : 1;
    for (let i = 0; i < below.length; i++) {
      const next = (i + 1) % below.length;
      this.face([below[i], below[next], above[next], above[i]], look, [dark, dark, 1, 1]);
    }
    this.face(above, top);
    if (high - low < 1) this.face(below.reverse(), look);
  }

  /** A smooth surface, whose front is where `u` runs to the right and `v` up. */
  sheet(
    columns: number,
    rows: number,
    pointAt: (u: number, v: number) => Vec3,
    look: Finish,
    options: SheetOptions = {},
  ): void {
    const { both, vary, uv } = options;
    const points = steps(rows).map((v) => steps(columns).map((u) => pointAt(u, v)));
    const gap = (a: Vec3, b: Vec3): number => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
    const [us, vs] = [points[rows >> 1], points.map((row) => row[columns >> 1])].map((line) => {
      let length = 0;
      return line.map((point, i) => (length += gap(point, line[Math.max(i - 1, 0)])));
    });
    const wraps = columns > 2 && gap(points[rows >> 1][0], points[rows >> 1][columns]) < 1e-6;
    for (const side of both ? [1, -1] : [1]) {
      const first = this.#begin(look);
      for (let j = 0; j <= rows; j++) {
        for (let i = 0; i <= columns; i++) {
          const [left, right] = [i > 0 ? i - 1 : wraps ? columns - 1 : 0, i < columns ? i + 1 : wraps ? 1 : i];
          // A row at a pole has no width, so it takes its neighbour's.
          const line = gap(points[j][left], points[j][right]) > 1e-6 ? points[j] : points[j === 0 ? 1 : j - 1];
          along.fromArray(line[right]).sub(normal.fromArray(line[left]));
          across.fromArray(points[Math.min(j + 1, rows)][i]).sub(normal.fromArray(points[Math.max(j - 1, 0)][i]));
          normal.crossVectors(along, across).multiplyScalar(side);
          if (normal.lengthSq() === 0) normal.y = 1;
          normal.transformDirection(this.#matrix);
          const point = points[j][i];
          const own = vary?.(i / columns, j / rows, point) ?? look;
          if (vary) this.#code = codeOf(own.pattern, own.life);
          const place = uv?.(point);
          this.#vertex(point, place?.[0] ?? us[i], place?.[1] ?? vs[j], own.color, 1);
          if (i === 0 || j === 0) continue;
          const [c, b] = [first + j * (columns + 1) + i, first + (j - 1) * (columns + 1) + i];
          if (side > 0) this.#indices.push(b - 1, b, c, b - 1, c, c - 1);
          else this.#indices.push(b - 1, c, b, b - 1, c - 1, c);
        }
      }
    }
  }

  /** Along a path, with a radius that may change from 0 to 1 along it. */
  tube(
    path: readonly Vec3[],
    radius: number | ((t: number) => number),
    look: Finish,
    sides = 4,
    options?: SheetOptions,
  ): void {
    const last = path.length - 1;
    const side = new Vector3(0.48, 0.02, 0.88);
    const frames = path.map((_, j) => {
      const ahead = new Vector3(...path[Math.min(j + 1, last)])
        .sub(along.fromArray(path[Math.max(j - 1, 0)]))
        .normalize();
      side.projectOnPlane(ahead).normalize();
      return [side.clone(), ahead.cross(side)];
    });
    const pointAt = (u: number, v: number): Vec3 => {
      const j = Math.round(v * last);
      const reach = typeof radius === 'number' ? radius : radius(v);
      const [cos, sin] = [reach * Math.cos(2 * Math.PI * u), reach * Math.sin(2 * Math.PI * u)];
      const [[a, b], [x, y, z]] = [frames[j], path[j]];
      return [x + a.x * cos + b.x * sin, y + a.y * cos + b.y * sin, z + a.z * cos + b.z * sin];
    };
    this.sheet(sides, last, pointAt, look, options);
  }

  /** Turns radii and heights, from the foot up, about an upright axis. */
  lathe([x, y, z]: Vec3, profile: readonly Vec2[], look: Finish, sides = 10): void {
    const pointAt = (u: number, v: number): Vec3 => {
      const [radius, height] = profile[Math.round(v * (profile.length - 1))];
      return [x + radius * Math.sin(2 * Math.PI * u), y + height, z + radius * Math.cos(2 * Math.PI * u)];
    };
    this.sheet(sides, profile.length - 1, pointAt, look);
  }
}
