import { shapeOf, type Table } from './accessors.ts';
import type { Buffers } from './buffers.ts';
import type { GltfDocument } from './document.ts';
import type { Entry } from './entry.ts';

/** The part of Draco's Emscripten module that is used here. */
export interface DracoModule {
  Decoder: new () => {
    DecodeArrayToMesh(data: Int8Array, length: number, mesh: object): { ok(): boolean; error_msg(): string };
    GetAttributeByUniqueId(mesh: object, id: number): { ptr: number; num_components(): number };
    GetAttributeDataArrayForAllPoints(
      mesh: object,
      attribute: object,
      type: number,
      bytes: number,
      at: number,
    ): boolean;
    GetTrianglesUInt32Array(mesh: object, bytes: number, at: number): boolean;
  };
  Mesh: new () => { num_points(): number; num_faces(): number };
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(at: number): void;
  destroy(object: object): void;
}

/** Draco's number for each glTF component type. */
const DATA_TYPES: Record<number, number> = { 5120: 1, 5121: 2, 5122: 3, 5123: 4, 5125: 6, 5126: 9, 5130: 10 };

export interface DracoMesh {
  indices: Table;
  attributes: Map<string, Table>;
}

let draco: Promise<DracoModule> | undefined;

async function loadDraco(document: GltfDocument): Promise<DracoModule> {
  // @ts-expect-error The package has no types.
  const { default: create } = await import('draco3dgltf/draco_decoder_gltf_nodejs.js');
  return create({ wasmBinary: await document.decoder('draco'), print() {}, printErr() {} });
}

/** Decodes a primitive's `KHR_draco_mesh_compression`. `wanted` gives the sizes that each attribute may have. */
export async function decodeDraco(
  document: GltfDocument,
  buffers: Buffers,
  primitive: Entry,
  extension: Entry,
  wanted: [name: string, sizes: number[]][],
): Promise<DracoMesh> {
  const { bytes } = await buffers.viewOf(extension);
  const declared = primitive.child('attributes');
  const accessors = document.all('accessors');
  const positions = declared.refer('POSITION', accessors);
  positions.faults.limit('vertices', positions.count('count'), positions.place);
  draco ??= loadDraco(document);
  const module = await draco;
  const decoder = new module.Decoder();
  const mesh = new module.Mesh();

  function take(byteLength: number, write: (at: number) => boolean): ArrayBuffer {
    document.spend('decodedBytes', byteLength, extension);
    const at = module._malloc(byteLength) >>> 0;
    const copy = at !== 0 && write(at) ? module.HEAPU8.slice(at, at + byteLength) : undefined;
    module._free(at);
    if (!copy) throw extension.fault('its Draco data does not match its accessors');
    return copy.buffer;
  }

  try {
    const status = decoder.DecodeArrayToMesh(
      new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length),
      bytes.length,
      mesh,
    );
    if (!status.ok()) throw extension.fault(`its Draco data is damaged (${status.error_msg().replace(/\.$/, '')})`);
    const ids = extension.child('attributes');
    const attributes = new Map<string, Table>();
    const count = mesh.num_points();
    for (const [name, sizes] of wanted) {
      if (!ids.has(name) || !declared.has(name)) continue;
      const entry = declared.refer(name, accessors);
      const { Type, size, divisor } = shapeOf(entry, sizes);
      const attribute = decoder.GetAttributeByUniqueId(mesh, ids.count(name));
      if (attribute.ptr === 0 || attribute.num_components() !== size) throw ids.fault('is not in the Draco data', name);
      const length = count * size * Type.BYTES_PER_ELEMENT;
      const type = DATA_TYPES[entry.count('componentType')];
      const buffer = take(length, (at) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, length, at));
      attributes.set(name, { entry, data: new Type(buffer, 0, count * size), count, size, stride: size, divisor });
    }
    const length = mesh.num_faces() * 12;
    const data = new Uint32Array(take(length, (at) => decoder.GetTrianglesUInt32Array(mesh, length, at)));
    return { attributes, indices: { entry: extension, data, count: data.length, size: 1, stride: 1, divisor: 1 } };
  } finally {
    module.destroy(mesh);
    module.destroy(decoder);
  }
}
