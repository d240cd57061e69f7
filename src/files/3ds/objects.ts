import { Matrix4, Vector3 } from 'three';
import type { Cursor } from '../cursor.ts';
import type { NodeData, Triple } from '../model-data.ts';
import { plainLight } from '../phong/lights.ts';
import { evenStarts, type Soup } from '../soup/soup.ts';
import { chunkMap, chunksOf, colorIn, floatIn, nameIn, tripleIn } from './chunks.ts';

const Id = {
  mesh: 0x4100,
  vertices: 0x4110,
  faces: 0x4120,
  faceMaterial: 0x4130,
  uvs: 0x4140,
  smoothing: 0x4150,
  axes: 0x4160,
  light: 0x4600,
  spot: 0x4610,
  lightOff: 0x4620,
  multiplier: 0x465b,
  camera: 0x4700,
};

export interface MeshObject {
  name: string;
  /** Its vertices are where the editor showed them, in the world. */
  soup: Soup;
  /** The name of each part's material. */
  materials: string[];
  /** From the object's own space to the world. */
  axes: Matrix4;
}

/** A camera or a light. */
export interface Fitting {
  name: string;
  data: Pick<NodeData, 'camera' | 'light'>;
  position: Triple;
  target?: Triple;
  /** Degrees. */
  roll: number;
}

export function readObject(object: Cursor): MeshObject | Fitting | undefined {
  const name = nameIn(object);
  for (const [id, chunk] of chunksOf(object)) {
    if (id === Id.mesh) return readMesh(name, chunkMap(chunk));
    if (id === Id.camera) return readCamera(name, chunk);
    if (id === Id.light) return readLight(name, chunk);
  }
}

/** A count, and then so many rows of floats. */
function rowsIn(chunk: Cursor | undefined, width: number): Float32Array {
  if (!chunk) return new Float32Array(0);
  const length = chunk.u16() * width;
  chunk.need(length * 4);
  return new Float32Array(length).map(() => chunk.f32());
}

function readMesh(name: string, chunks: Map<number, Cursor>): MeshObject {
  const [faces, axesChunk] = [chunks.get(Id.faces), chunks.get(Id.axes)];
  const count = faces?.u16() ?? 0;
  faces?.need(count * 8);
  const corners = new Uint32Array(count * 3);
  for (let i = 0; faces && i < corners.length; i++) {
    corners[i] = faces.u16();
    if (i % 3 === 2) faces.skip(2);
  }
  const uvs = rowsIn(chunks.get(Id.uvs), 2);
  const parts = new Uint32Array(count);
  const soup: Soup = { positions: rowsIn(chunks.get(Id.vertices), 3), corners, starts: evenStarts(count, 3), parts };
  if (uvs.length > 0) soup.uvs = { values: uvs, stride: 2, indices: corners };
  const materials = [''];
  for (const [id, chunk] of faces ? chunksOf(faces) : []) {
    if (id === Id.smoothing) soup.smoothing = new Uint32Array(count).map(() => chunk.u32());
    if (id !== Id.faceMaterial) continue;
    materials.push(nameIn(chunk));
    for (let left = chunk.u16(); left > 0; left--) parts[chunk.u16()] = materials.length - 1;
  }
  const axes = new Matrix4();
  if (axesChunk) {
    const [x, y, z, origin] = [0, 1, 2, 3].map(() => new Vector3(...tripleIn(axesChunk)));
    axes.makeBasis(x, y, z).setPosition(origin);
  }
  return { name, soup, materials, axes: Math.abs(axes.determinant()) > 1e-30 ? axes : new Matrix4() };
}

function readCamera(name: string, chunk: Cursor): Fitting {
  const [position, target, roll, lens] = [tripleIn(chunk), tripleIn(chunk), floatIn(chunk), floatIn(chunk)];
  // 2400 over the lens is the angle across a picture of four by three.
  const halfWidth = Math.tan((Math.min(170, 2400 / lens) * Math.PI) / 360);
  const reach = new Vector3(...position).distanceTo(new Vector3(...target));
  const fov = (Math.atan(halfWidth * 0.75) * 360) / Math.PI;
  return { name, position, target, roll, data: { camera: { projection: 'perspective', fov, near: reach / 1000 } } };
}

function readLight(name: string, chunk: Cursor): Fitting | undefined {
  const position = tripleIn(chunk);
  const chunks = chunkMap(chunk);
  if (chunks.has(Id.lightOff)) return undefined;
  const [spot, multiplier] = [chunks.get(Id.spot), chunks.get(Id.multiplier)];
  const target = spot && tripleIn(spot);
  const cone = spot ? [floatIn(spot), floatIn(spot)] : [];
  const color = colorIn(chunks) ?? [1, 1, 1];
  const light = plainLight(spot ? 'spot' : 'point', color, multiplier && floatIn(multiplier), cone[0], cone[1]);
  return { name, position, target, roll: 0, data: { light } };
}
