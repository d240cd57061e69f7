import type { GeometryData } from '../../geometry/geometry.ts';

export type Topology = GeometryData['topology'];

/** Numbers in a typed array that grows. */
export class Pool<T extends Float32Array | Float64Array> {
  values: T;
  /** In tuples. */
  count = 0;
  readonly #create: (length: number) => T;

  constructor(create: (length: number) => T) {
    this.#create = create;
    this.values = create(3 * 1024);
  }

  /** Room that is never written takes no real memory, so a large step costs little and saves copying. */
  grow(length: number): T {
    const old = this.values;
    this.values = this.#create(Math.ceil(length * (length < 2 ** 24 ? 4 : 1.5)));
    this.values.set(old);
    return this.values;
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
/** Room for the triangle or quadrilateral that most statements are. */
const LEAST_ROOM = 32;

/** What an OBJ file says, before it is made into meshes. */
export class ObjDocument {
  readonly positions = new Pool((length) => new Float64Array(length));
  readonly uvs = new Pool((length) => new Float32Array(length));
  readonly normals = new Pool((length) => new Float32Array(length));
  /** As written, for each position up to `count`; NaN where one has none. */
  readonly colors = new Pool((length) => new Float32Array(length));
  /** The first holds whatever precedes any `o`. */
  readonly objects: Group[] = [newGroup('')];
  readonly parts: Part[] = [];
  readonly libraries = new Set<string>();
  readonly smoothingGroups = new Map<string, number>([['off', 0]]);

  /** Where the scanner writes elements. */
  page = new Int32Array(4096);
  used = 0;
  /** The part that the last element joined, unless a statement since has changed where the next belongs. */
  part: Part | undefined;
  #run: Run | undefined;
  #object = this.objects[0];
  #groupName = '';
  #material: string | undefined;
  #smoothing = UNSTATED_SMOOTHING;

  startObject(name: string): void {
    this.closePart();
    if (this.#object.parts.size + this.#object.children.size === 0) this.objects.pop();
    this.#object = newGroup(name);
    this.objects.push(this.#object);
    this.#groupName = '';
  }

  startGroup(name: string): void {
    this.closePart();
    this.#groupName = name === 'default' || name === '(null)' ? '' : name;
  }

  useMaterial(name: string): void {
    this.closePart();
    this.#material = name === '' || name === '(null)' ? undefined : name;
  }

  useSmoothing(name: string): void {
    const key = /^(0|off|)$/i.test(name) ? 'off' : name;
    this.#smoothing = this.smoothingGroups.get(key) ?? this.smoothingGroups.size + UNSTATED_SMOOTHING;
    this.smoothingGroups.set(key, this.#smoothing);
    if (!this.part) return;
    if (this.page.length - this.used < LEAST_ROOM) this.turnPage(0);
    this.page[this.used++] = ~this.#smoothing;
  }

  openPart(topology: Topology): Part {
    this.closePart();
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
    if (this.page.length - this.used < LEAST_ROOM) this.turnPage(0);
    else this.#startRun();
    return this.part;
  }

  closePart(): void {
    if (this.#run) this.#run.end = this.used;
    this.#run = undefined;
    this.part = undefined;
  }

  /** Goes on in a new page, taking along the `unfinished` numbers written past `used`. */
  turnPage(unfinished: number): void {
    const kept = this.page.subarray(this.used, this.used + unfinished);
    if (this.#run) this.#run.end = this.used;
    this.page = new Int32Array(Math.max(Math.min(PAGE_LENGTH, this.page.length * 4), unfinished * 2));
    this.used = 0;
    this.#startRun();
    this.page.set(kept, this.used);
  }

  #startRun(): void {
    this.#run = { page: this.page, start: this.used, end: this.used };
    this.part?.runs.push(this.#run);
    this.page[this.used++] = ~this.#smoothing;
  }
}

function newGroup(name: string): Group {
  return { name, parts: new Map(), children: new Map() };
}
