import { Asset } from '../core/asset.ts';
import { CycloramaError } from '../core/errors.ts';
import { type Field, field, invalid, typedNumbers } from '../core/fields.ts';
import type { Bounds, Vec3 } from '../core/math.ts';
import { Schema } from '../core/schema.ts';
import { normalizeWeights } from './influences.ts';

export type Topology = 'triangles' | 'lines' | 'points';

/** Vertex data as the engine holds it. Treat the arrays as read-only, and write with `geometry.set`. */
export interface GeometryData {
  /** Lists only: strips, loops and fans are unrolled. */
  topology: Topology;
  /** What `positions` are relative to, so that survey coordinates survive single precision. */
  origin: Vec3;
  positions: Float32Array;
  /** Absent for flat shading. */
  normals?: Float32Array;
  /** x, y, z and the sign of the bitangent. */
  tangents?: Float32Array;
  /** As in glTF: (0, 0) is the top left of an image. */
  uvs?: Float32Array;
  uvs1?: Float32Array;
  /** Linear RGBA. */
  colors?: Float32Array;
  indices?: Uint32Array | Uint16Array;
  /** Four for each vertex: places in the `joints` of a `Skin`. */
  joints?: Uint16Array;
  /** Four for each vertex, which sum to 1. A vertex whose weights are all 0 stays with the mesh's node. */
  weights?: Float32Array;
  /** Shapes that the weights of a `Morph` blend in. */
  morphs?: readonly MorphTarget[];
}

/** What is added to each vertex at full weight. */
export interface MorphTarget<Values = Float32Array> {
  readonly name: string;
  readonly positions: Values;
  readonly normals?: Values | null;
}

type Numbers = ArrayLike<number>;

/** Null takes an array away. */
export interface GeometryOptions {
  /** May be doubles. */
  positions: Numbers;
  /** What `positions` are relative to; zero unless given. Pass `values.origin` back with edited `values.positions`. */
  origin?: Vec3;
  normals?: Numbers | null;
  tangents?: Numbers | null;
  uvs?: Numbers | null;
  uvs1?: Numbers | null;
  /** Linear RGB or RGBA. */
  colors?: Numbers | null;
  /** Front faces are counter-clockwise. */
  indices?: Numbers | null;
  /** Four for each vertex, given together. Weights are scaled to sum to 1. */
  joints?: Numbers | null;
  weights?: Numbers | null;
  morphs?: readonly MorphTarget<Numbers>[];
  topology?: Topology;
}

/** Floats a vertex. */
export const ATTRIBUTE_SIZES = { positions: 3, normals: 3, tangents: 4, uvs: 2, uvs1: 2, colors: 4 } as const;
export type AttributeName = keyof typeof ATTRIBUTE_SIZES;
export const CORNERS = { triangles: 3, lines: 2, points: 1 } as const;

const fitsFloat = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) < 3e38;

const numbers: Field<Numbers | undefined, Numbers | null> = {
  kind: 'numbers',
  default: undefined,
  parse(input, path) {
    if (input === null) return undefined;
    if (!Array.isArray(input) && !ArrayBuffer.isView(input)) throw invalid(path, 'an array of numbers', input);
    for (let i = 0; i < input.length; i++) {
      if (!fitsFloat(input[i])) throw invalid(`${path}[${i}]`, 'a finite number, below 3e38', input[i]);
    }
    return input;
  },
};

const schema = new Schema<GeometryData, Partial<GeometryOptions>>('geometry', {
  topology: field.choice('triangles', 'lines', 'points'),
  origin: field.vec3(),
  positions: numbers,
  normals: numbers,
  tangents: numbers,
  uvs: numbers,
  uvs1: numbers,
  colors: numbers,
  indices: numbers,
  joints: numbers,
  weights: numbers,
  morphs: field.list(
    field.record({
      name: field.string(),
      positions: typedNumbers(Float32Array),
      normals: field.optional(typedNumbers(Float32Array)),
    }),
  ),
});

export class Geometry extends Asset<GeometryData, Partial<GeometryOptions>> {
  readonly kind = 'geometry';
  #bounds: Bounds | null = null;
  #boundsVersion = -1;

  /** Adopts the arrays, with no copy and no check. Use `geometry()` for data that you have not checked. */
  constructor(data: GeometryData) {
    super(schema, Object.freeze({ ...schema.defaults, ...data }));
  }

  get vertexCount(): number {
    return this.values.positions.length / 3;
  }

  /** The number of indices, or of vertices if there are none. */
  get cornerCount(): number {
    return this.values.indices?.length ?? this.vertexCount;
  }

  get triangleCount(): number {
    return this.values.topology === 'triangles' ? Math.floor(this.cornerCount / 3) : 0;
  }

  /** The box around the vertices, relative to `values.origin`; null if there are none. */
  get bounds(): Bounds | null {
    if (this.#boundsVersion !== this.version) this.#bounds = boundsOfPoints(this.values.positions);
    this.#boundsVersion = this.version;
    return this.#bounds;
  }

  /** Replaces some arrays with copies of those given. What is left must still agree in length. */
  override set(changes: Partial<GeometryOptions>): this {
    this.replace(edited(this.values, changes));
    return this;
  }
}

/** Makes a geometry from copies of the arrays. With no normals it is shaded flat. */
export function geometry(options: GeometryOptions): Geometry {
  return new Geometry(edited(schema.defaults, options));
}

function edited(base: GeometryData, changes: Partial<GeometryOptions>): GeometryData {
  const data = { ...schema.merge(base, changes) };
  if (!data.positions || data.positions.length % 3 !== 0) {
    throw mismatch('positions', `${data.positions?.length ?? 'no'} numbers were given`, 'Give three for each vertex.');
  }
  const vertexCount = data.positions.length / 3;
  if (changes.positions) Object.assign(data, recentre(changes.positions, changes.origin ? data.origin : [0, 0, 0]));
  if (changes.colors?.length === vertexCount * 3) data.colors = withAlpha(changes.colors);
  for (const name of ['normals', 'tangents', 'uvs', 'uvs1', 'colors'] as const) {
    const array = data[name];
    if (!array) continue;
    if (array.length !== vertexCount * ATTRIBUTE_SIZES[name]) {
      const remedy = `Give ${ATTRIBUTE_SIZES[name]} for each vertex, or null.`;
      throw mismatch(name, `${array.length} numbers do not fit ${vertexCount} vertices`, remedy);
    }
    if (changes[name] === array) data[name] = new Float32Array(array);
  }
  if (data.indices && (changes.indices || data.positions.length !== base.positions.length)) {
    data.indices = checkedIndices(data.indices, vertexCount);
  }
  checkDeformers(data, changes, vertexCount);
  const corners = data.indices?.length ?? vertexCount;
  if (corners % CORNERS[data.topology] !== 0) {
    const remedy = `Give a multiple of ${CORNERS[data.topology]}.`;
    throw mismatch(
      data.indices ? 'indices' : 'positions',
      `${corners} corners do not make whole ${data.topology}`,
      remedy,
    );
  }
  return Object.freeze(data);
}

function checkDeformers(data: GeometryData, changes: Partial<GeometryOptions>, vertexCount: number): void {
  const { joints, weights, morphs = [] } = data;
  if ((joints || weights) && !(joints?.length === vertexCount * 4 && weights?.length === vertexCount * 4)) {
    const remedy = 'Give four joints and four weights for each vertex, or null for both.';
    throw mismatch('joints', `the joints and weights do not fit ${vertexCount} vertices`, remedy);
  }
  if (joints && changes.joints) {
    data.joints = new Uint16Array(joints);
    const bad = data.joints.findIndex((joint, i) => joint !== joints[i]);
    if (bad >= 0) throw invalid(`geometry.joints[${bad}]`, 'a whole number below 65536', joints[bad]);
  }
  if (weights && changes.weights) data.weights = normalizeWeights(new Float32Array(weights));
  for (const [i, { positions, normals }] of morphs.entries()) {
    if (positions.length === vertexCount * 3 && (normals ?? positions).length === vertexCount * 3) continue;
    throw mismatch(`morphs[${i}]`, `it does not fit ${vertexCount} vertices`, 'Give three numbers for each vertex.');
  }
}

function mismatch(name: string, problem: string, remedy: string): CycloramaError {
  return new CycloramaError('invalid-geometry', problem, { place: `geometry.${name}`, remedy });
}

function checkedIndices(indices: Numbers, vertexCount: number): Uint32Array | Uint16Array {
  const copy = vertexCount < 65535 ? new Uint16Array(indices) : new Uint32Array(indices);
  for (let i = 0; i < copy.length; i++) {
    if (copy[i] !== indices[i] || copy[i] >= vertexCount) {
      throw mismatch(`indices[${i}]`, `there is no vertex ${indices[i]}`, `Give a whole number below ${vertexCount}.`);
    }
  }
  return copy;
}

function withAlpha(rgb: Numbers): Float32Array {
  const rgba = new Float32Array((rgb.length / 3) * 4).fill(1);
  for (let i = 0; i < rgb.length; i++) rgba[i + Math.floor(i / 3)] = rgb[i];
  return rgba;
}

/** Moves the origin to the middle of a mesh that lies far from it for its size; others keep their numbers. */
function recentre(points: Numbers, from: Vec3): Pick<GeometryData, 'origin' | 'positions'> {
  const { min, max } = boundsOfPoints(points) ?? { min: from, max: from };
  const centre = min.map((low, axis) => (low + max[axis]) / 2);
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  const positions = new Float32Array(points);
  if (points.length === 0 || Math.hypot(...centre) <= 16 * size) return { origin: from, positions };
  for (let i = 0; i < positions.length; i++) positions[i] = points[i] - centre[i % 3];
  return { origin: [from[0] + centre[0], from[1] + centre[1], from[2] + centre[2]], positions };
}

function boundsOfPoints(points: Numbers): Bounds | null {
  if (points.length === 0) return null;
  let [x0, y0, z0] = [Infinity, Infinity, Infinity];
  let [x1, y1, z1] = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    if (x < x0) x0 = x;
    if (x > x1) x1 = x;
    if (y < y0) y0 = y;
    if (y > y1) y1 = y;
    if (z < z0) z0 = z;
    if (z > z1) z1 = z;
  }
  return { min: [x0, y0, z0], max: [x1, y1, z1] };
}
