import type { GeometryData } from '../../geometry/geometry.ts';
import { writeUnit } from '../../geometry/normals.ts';
import { LARGEST_COORDINATE } from '../limits.ts';
import { warn } from '../model-data.ts';
import { recentre } from '../recentre.ts';
import { remember } from '../remember.ts';
import { Slabs } from '../slabs.ts';
import { type Accessors, readRows, type Table } from './accessors.ts';
import type { Buffers } from './buffers.ts';
import { INFLUENCE_SETS, influencesOf, morphsOf } from './deformers.ts';
import type { GltfDocument } from './document.ts';
import { decodeDraco } from './draco.ts';
import type { Entry } from './entry.ts';
import { Compactor, isList, listLength, TOPOLOGIES, unroll } from './topology.ts';

/** The attributes that are read, with the numbers of components that each may have. */
const DRAWN = Object.entries({
  POSITION: [3],
  NORMAL: [3],
  TANGENT: [4],
  TEXCOORD_0: [2],
  TEXCOORD_1: [2],
  COLOR_0: [3, 4],
});
const SKINNED = [
  ...DRAWN,
  ...INFLUENCE_SETS.flatMap((set) => Object.entries({ [`JOINTS_${set}`]: [4], [`WEIGHTS_${set}`]: [4] })),
];

/** Makes one geometry for each distinct set of accessors. */
export class Primitives {
  readonly #document: GltfDocument;
  readonly #buffers: Buffers;
  readonly #accessors: Accessors;
  readonly #slabs = new Slabs();
  readonly #scratch = new Slabs();
  readonly #compactor = new Compactor(this.#scratch);
  readonly #geometries = new Map<string, Promise<number | undefined>>();

  constructor(document: GltfDocument, buffers: Buffers, accessors: Accessors) {
    this.#document = document;
    this.#buffers = buffers;
    this.#accessors = accessors;
  }

  /** Its number in the model, or undefined if there is nothing to draw. */
  geometry(primitive: Entry, skinned: boolean, morphNames: readonly unknown[]): Promise<number | undefined> {
    const numbersOf = (entry: Entry) =>
      Object.entries(entry.json).map(([key, value]) => typeof value === 'number' && key + value);
    const draco = primitive.extension('KHR_draco_mesh_compression');
    const key = [
      primitive.count('mode', 4),
      primitive.count('indices', -1),
      numbersOf(primitive.child('attributes')),
      draco?.count('bufferView'),
      skinned,
      primitive.children('targets').map(numbersOf).join('/'),
    ].join(' ');
    return remember(this.#geometries, key, async () => {
      const geometry = await this.#build(primitive, draco, skinned, morphNames);
      return geometry && this.#document.model.geometries.push(geometry) - 1;
    });
  }

  async #build(
    primitive: Entry,
    draco: Entry | undefined,
    skinned: boolean,
    morphNames: readonly unknown[],
  ): Promise<GeometryData | undefined> {
    const document = this.#document;
    const slabs = this.#slabs;
    const mode = draco ? 4 : primitive.count('mode', 4);
    if (!TOPOLOGIES[mode]) throw primitive.fault(`${mode} is not a mode`, 'mode');
    const declared = primitive.child('attributes');
    if (!declared.has('POSITION')) {
      document.warn('gltf-primitive', primitive, 'it has no positions, so it is skipped.');
      return undefined;
    }
    const wanted = skinned ? SKINNED : DRAWN;
    const decoded = draco && (await decodeDraco(document, this.#buffers, primitive, draco, wanted));
    const tables = decoded?.attributes ?? new Map<string, Table>();
    for (const [name, sizes] of wanted) {
      if (declared.has(name) && !tables.has(name)) tables.set(name, await this.#accessors.read(declared, name, sizes));
    }
    const position = tables.get('POSITION') as Table;
    const indices =
      decoded?.indices ??
      (primitive.has('indices') ? await this.#accessors.read(primitive, 'indices', [1]) : undefined);
    const length = listLength(mode, indices?.count ?? position.count);
    if (length === 0) return undefined;
    document.spend('corners', length, primitive);

    const isPlain = !indices && isList(mode);
    const corners = isPlain ? undefined : unroll(mode, indices, position.count, this.#scratch);
    const rows = corners && this.#compactor.compact(corners, position.count);
    const count = isPlain ? length : (rows?.length ?? position.count);
    document.spend('vertices', count, primitive);

    const read = <Out extends Float32Array | Float64Array>(table: Table, out: Out, width: number): Out => {
      if (table.count < position.count)
        throw table.entry.fault(`has ${table.count} elements for ${position.count} vertices`);
      return readRows(table, out, width, rows);
    };
    const floats = (name: string, width: number): Float32Array | undefined => {
      const table = tables.get(name);
      if (!table) return undefined;
      document.spend('decodedBytes', count * width * 4, primitive);
      // Influences are only passing through, and must take no room in the model's buffers.
      const out = /^(JOINTS|WEIGHTS)/.test(name) ? new Float32Array(count * width) : slabs.floats(count * width);
      return read(table, table.size < width ? out.fill(1) : out, width);
    };
    const doubles = position.data instanceof Float64Array;
    const positions = read(position, doubles ? new Float64Array(count * 3) : slabs.floats(count * 3), 3);
    const normals = floats('NORMAL', 3);
    // The specification has tangents ignored where there are no normals.
    const tangents = normals && floats('TANGENT', 4);
    const offsets = async (target: Entry, name: string): Promise<Float32Array> => {
      document.spend('decodedBytes', count * 12, target);
      const out = new Float32Array(count * 3);
      return target.has(name)
        ? (finite(read(await this.#accessors.read(target, name, [3]), out, 3)) as Float32Array)
        : out;
    };
    for (let i = 0; i < positions.length; i++) {
      if (Math.abs(positions[i]) < LARGEST_COORDINATE) continue;
      throw position.entry.fault(`vertex ${Math.floor(i / 3)} is not at a finite position of ordinary size`);
    }
    const hasNormals = normals !== undefined && normalize(normals);
    if (normals && !hasNormals)
      warn(document.model, 'gltf-normals', 'Some meshes have normals of no length, so are shaded flat.');
    return {
      topology: TOPOLOGIES[mode],
      ...recentre(positions, slabs),
      normals: hasNormals ? normals : undefined,
      tangents: hasNormals ? finite(tangents) : undefined,
      uvs: finite(floats('TEXCOORD_0', 2)),
      uvs1: finite(floats('TEXCOORD_1', 2)),
      colors: finite(floats('COLOR_0', 4)),
      indices: corners && indicesFrom(corners, count, slabs),
      ...influencesOf(count, floats),
      morphs: await morphsOf(primitive, morphNames, hasNormals, offsets),
    };
  }
}

function indicesFrom(corners: Uint32Array, vertexCount: number, slabs: Slabs): Uint16Array | Uint32Array {
  const indices = slabs.indices(corners.length, vertexCount);
  indices.set(corners);
  return indices;
}

/** A few normals with no direction, as on degenerate faces, are given one. Returns false if most have none. */
function normalize(normals: Float32Array): boolean {
  let lost = 0;
  for (let i = 0; i < normals.length; i += 3) {
    if (writeUnit(normals, i / 3, normals[i], normals[i + 1], normals[i + 2])) continue;
    writeUnit(normals, i / 3, 0, 1, 0);
    lost++;
  }
  return lost * 6 <= normals.length;
}

/** One NaN would spread through the picture's filters. */
function finite(values: Float32Array | undefined): Float32Array | undefined {
  for (let i = 0; values && i < values.length; i++) if (!Number.isFinite(values[i])) values[i] = 0;
  return values;
}
