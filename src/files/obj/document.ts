import type { GeometryData } from '../../geometry/geometry.ts';

export type Topology = GeometryData['topology'];

/** Tuples of numbers in a typed array that grows. */
export class Pool<T extends Float32Array | Float64Array> {
  values: T;
  count = 0;
  readonly #size: number;
  readonly #Type: new (
    length: number,
  ) => T;

  constructor(Type: new (length: number) => T, size: number) {
    this.#Type = Type;
    this.#size = size;
    this.values = new Type(1024 * size);
  }

  append(tuples: ArrayLike<number>): void {
    const offset = this.extendTo(this.count + tuples.length / this.#size);
    this.values.set(tuples, offset);
  }

  /** Returns where the new tuples start in `values`. */
  extendTo(count: number): number {
    const offset = this.count * this.#size;
    const length = count * this.#size;
    if (length > this.values.length) {
      const old = this.values.subarray(0, offset);
      // Room that is never written takes no real memory, so a large step costs little and saves copying.
      this.values = new this.#Type(Math.ceil(length * (length < 2 ** 22 ? 8 : 2)));
      this.values.set(old);
    }
    this.count = count;
    return offset;
  }
}

/**
 * Faces, polylines or point lists as they stood together in the file: each is its number of corners, then each corner's
 * position, texture coordinate and normal, counted from 1, with 0 for none. A negative number in place of a count
 * is `~group`, the smoothing group of the faces that follow.
 */
export interface Run {
  page: Int32Array;
  start: number;
  end: number;
}

/** The elements of one group that share a material and a topology. */
export interface Part {
  topology: Topology;
  material: string | undefined;
  runs: Run[];
  elements: number;
  corners: number;
}

/** An `o` or a `g`. */
export interface Group {
  name: string;
  parts: Map<string, Part>;
  children: Map<string, Group>;
}

/** The group of faces that came before any `s`. */
export const UNSTATED_SMOOTHING = 1;
const PAGE_LENGTH = 2 ** 20;

/** What an OBJ file says, before it is made into meshes. */
export class ObjDocument {
  readonly positions = new Pool<Float64Array>(Float64Array, 3);
  readonly uvs = new Pool<Float32Array>(Float32Array, 2);
  /** Unit vectors, or zero. */
  readonly normals = new Pool<Float32Array>(Float32Array, 3);
  /** As written, for each position up to `count`; NaN where one has none. */
  readonly colors = new Pool<Float32Array>(Float32Array, 3);
  /** The first holds whatever precedes any `o`. */
  readonly objects: Group[] = [newGroup('')];
  readonly parts: Part[] = [];
  readonly libraries = new Set<string>();
  readonly smoothingGroups = new Map<string, number>([['off', 0]]);

  corners = 0;
  /** Whether any corner has no normal, or one with no direction. */
  lacksNormals = false;
  /** The part that the last element joined, unless a statement since has changed where the next belongs. */
  part: Part | undefined;
  #page = new Int32Array(0);
  #used = 0;
  #run: Run | undefined;
  #object = this.objects[0];
  #groupName = '';
  #material: string | undefined;
  #smoothing = UNSTATED_SMOOTHING;

  startObject(name: string): void {
    this.#closePart();
    if (this.#object.parts.size + this.#object.children.size === 0) this.objects.pop();
    this.#object = newGroup(name);
    this.objects.push(this.#object);
    this.#groupName = '';
  }

  startGroup(name: string): void {
    this.#closePart();
    this.#groupName = name === 'default' || name === '(null)' ? '' : name;
  }

  useMaterial(name: string): void {
    this.#closePart();
    this.#material = name === '' || name === '(null)' ? undefined : name;
  }

  useSmoothing(name: string): void {
    const key = /^(0|off|)$/i.test(name) ? 'off' : name;
    this.#smoothing = this.smoothingGroups.get(key) ?? this.smoothingGroups.size + UNSTATED_SMOOTHING;
    this.smoothingGroups.set(key, this.#smoothing);
    if (this.#run && this.#used < this.#page.length) this.#page[this.#used++] = ~this.#smoothing;
    else this.#run = undefined;
  }

  /** The colours, ready to take those of the next positions. */
  colorsFromHere(): Pool<Float32Array> {
    const { colors, positions } = this;
    const offset = colors.extendTo(positions.count);
    colors.values.fill(Number.NaN, offset, positions.count * 3);
    return colors;
  }

  openPart(topology: Topology): void {
    if (this.part?.topology === topology) return;
    this.#closePart();
    let group = this.#object;
    if (this.#groupName !== '' && this.#groupName !== group.name) {
      group = group.children.get(this.#groupName) ?? newGroup(this.#groupName);
      this.#object.children.set(this.#groupName, group);
    }
    const key = `${topology} ${this.#material ?? ''}`;
    this.part = group.parts.get(key);
    if (!this.part) {
      this.part = { topology, material: this.#material, runs: [], elements: 0, corners: 0 };
      group.parts.set(key, this.part);
      this.parts.push(this.part);
    }
  }

  /** Adds `count` elements to the open part, written as a `Run` holds them. */
  addElements(numbers: ArrayLike<number>, count: number): void {
    const part = this.part as Part;
    if (this.#used + numbers.length >= this.#page.length) {
      this.#page = new Int32Array(Math.max(Math.min(PAGE_LENGTH, this.#page.length * 4), numbers.length + 1024));
      this.#used = 0;
      this.#run = undefined;
    }
    if (!this.#run) {
      this.#run = { page: this.#page, start: this.#used, end: this.#used };
      part.runs.push(this.#run);
      this.#page[this.#used++] = ~this.#smoothing;
    }
    this.#page.set(numbers, this.#used);
    this.#used += numbers.length;
    this.#run.end = this.#used;
    const corners = (numbers.length - count) / 3;
    part.elements += count;
    part.corners += corners;
    this.corners += corners;
  }

  #closePart(): void {
    this.#run = undefined;
    this.part = undefined;
  }
}

function newGroup(name: string): Group {
  return { name, parts: new Map(), children: new Map() };
}
