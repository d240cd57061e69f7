import { Box3, Matrix4, Triangle, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { forEachShownMesh } from '../scene/meshes.ts';
import { chance, Draw } from './chance.ts';

/** Running totals of the areas of a geometry's triangles. */
const areas = new WeakMap<Float32Array, { indices: unknown; totals: Float64Array }>();

interface Part {
  readonly values: Geometry['values'];
  readonly totals: Float64Array;
  /** From its positions to the emitter's space. */
  readonly matrix: Matrix4;
}

interface Source extends Omit<Part, 'totals'> {
  readonly node: Node;
  readonly geometry: Geometry;
}

function sourcesOf(top: Node, emitter: Node): Source[] {
  const toEmitter = new Matrix4().fromArray(emitter.worldMatrix).invert();
  const sources: Source[] = [];
  forEachShownMesh(top, false, (node, geometry, rows) => {
    const matrix = new Matrix4()
      .fromArray([...rows, 0, 0, 0, 1])
      .transpose()
      .premultiply(toEmitter);
    sources.push({ node, geometry, values: geometry.values, matrix });
  });
  return sources;
}

function readTriangle({ positions, indices }: Geometry['values'], index: number, out: Triangle): Triangle {
  const at = index * 3;
  out.a.fromArray(positions, (indices?.[at] ?? at) * 3);
  out.b.fromArray(positions, (indices?.[at + 1] ?? at + 1) * 3);
  out.c.fromArray(positions, (indices?.[at + 2] ?? at + 2) * 3);
  return out;
}

function totalsOf({ values, cornerCount }: Geometry): Float64Array {
  const known = areas.get(values.positions);
  if (known && known.indices === values.indices) return known.totals;
  const triangle = new Triangle();
  let sum = 0;
  const totals = new Float64Array(Math.floor(cornerCount / 3)).map((_, index) => {
    sum += readTriangle(values, index, triangle).getArea();
    return sum;
  });
  areas.set(values.positions, { indices: values.indices, totals });
  return totals;
}

/** The first place whose running total passes that share of the whole. */
function placeOf(totals: ArrayLike<number>, share: number): number {
  const wanted = share * totals[totals.length - 1];
  let [low, high] = [0, totals.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (totals[middle] > wanted) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The triangles on and below a node, in an emitter's space, to be picked evenly by area. Skins count as at rest. */
export class Surface {
  /** Of the farthest point from the emitter. */
  readonly radius: number = 0;
  readonly top: Node;
  readonly #parts: Part[] = [];
  readonly #emitter: Node;
  /** Every shown mesh, with or without an area. */
  readonly #sources: Source[];
  readonly #totals: number[] = [];
  readonly #triangle = new Triangle();

  constructor(top: Node, emitter: Node) {
    const bounds = new Box3();
    this.top = top;
    this.#emitter = emitter;
    this.#sources = sourcesOf(top, emitter);
    for (const { geometry, matrix } of this.#sources) {
      if (geometry.values.topology !== 'triangles' || !geometry.bounds) continue;
      const part = { values: geometry.values, totals: totalsOf(geometry), matrix };
      const area = (part.totals.at(-1) ?? 0) * this.#growth(part);
      if (!(area > 0)) continue;
      this.#parts.push(part);
      this.#totals.push((this.#totals.at(-1) ?? 0) + area);
      const { min, max } = geometry.bounds;
      bounds.union(new Box3(new Vector3(...min), new Vector3(...max)).applyMatrix4(matrix));
    }
    if (!this.empty) this.radius = bounds.min.negate().max(bounds.max).length();
  }

  get empty(): boolean {
    return this.#parts.length === 0;
  }

  /** Whether it passes for the emitter or for any mesh. */
  hasNode(passes: (node: Node) => boolean): boolean {
    return passes(this.#emitter) || this.#sources.some(({ node }) => passes(node));
  }

  /** Whether meshes have come, gone, been edited, or moved as the emitter sees them. */
  isOutdated(): boolean {
    const now = this.top.alive && this.#emitter.alive ? sourcesOf(this.top, this.#emitter) : [];
    const differs = ({ values, matrix }: Source, index: number): boolean => {
      const known = this.#sources[index];
      return (
        values !== known.values ||
        matrix.elements.some((value, at) => Math.abs(value - known.matrix.elements[at]) > 1e-6)
      );
    };
    return now.length !== this.#sources.length || now.some(differs);
  }

  /** How many times its matrix makes a part's area, from a sample of its triangles. */
  #growth({ values, totals, matrix }: Part): number {
    const SAMPLES = 16;
    let sum = 0;
    for (let sample = 0; sample < SAMPLES && totals.length > 0; sample++) {
      const before = readTriangle(values, placeOf(totals, (sample + 0.5) / SAMPLES), this.#triangle).getArea();
      sum += this.#placed(matrix).getArea() / before;
    }
    return sum / SAMPLES;
  }

  #placed(matrix: Matrix4): Triangle {
    const { a, b, c } = this.#triangle;
    return this.#triangle.set(a.applyMatrix4(matrix), b.applyMatrix4(matrix), c.applyMatrix4(matrix));
  }

  /** Gives a particle its point, and the normal there. */
  sample(id: number, point: Vector3, normal: Vector3): void {
    const { values, totals, matrix } = this.#parts[placeOf(this.#totals, chance(id, Draw.Part))];
    readTriangle(values, placeOf(totals, chance(id, Draw.W)), this.#triangle);
    const triangle = this.#placed(matrix);
    point.lerpVectors(triangle.b, triangle.c, chance(id, Draw.U)).lerp(triangle.a, 1 - Math.sqrt(chance(id, Draw.V)));
    triangle.getNormal(normal).multiplyScalar(Math.sign(matrix.determinant()));
  }
}
