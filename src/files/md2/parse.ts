import type { Cursor } from '../cursor.ts';
import type { CornerValues } from '../soup/soup.ts';

export interface Frame {
  name: string;
  positions(): Float64Array;
}

export interface Md2 {
  /** There is at least one. */
  frames: Frame[];
  /** Three for each triangle, anticlockwise. */
  corners: Uint32Array;
  uvs: CornerValues | undefined;
  /** The first skin's file, or empty. */
  skin: string;
}

const MARK = 0x32504449;
const VERSION = 8;
const FRAME_HEADER_BYTES = 40;
const text = new TextDecoder();

export function parseMd2(file: Cursor): Md2 {
  const { faults } = file;
  if (file.u32() !== MARK) throw faults.malformed('byte 0', 'it does not start with "IDP2", so it is not MD2');
  const version = file.i32();
  if (version !== VERSION)
    throw faults.unsupported('byte 4', `MD2 version ${version} is not read`, `Export it as version ${VERSION}.`);
  const numbers = (count: number) => Array.from({ length: count }, () => file.i32());
  const [width, height, frameBytes] = numbers(3);
  const [skins, vertices, uvCount, triangles, commands, frameCount] = numbers(6);
  const [skinsAt, uvsAt, trianglesAt, framesAt, commandsAt] = numbers(6);
  if (frameCount < 1 || vertices < 1 || triangles < 1)
    throw faults.malformed('byte 24', `it has ${vertices} vertices, ${triangles} triangles and ${frameCount} frames`);
  faults.limit('frames', frameCount, 'byte 40');
  if (frameBytes < FRAME_HEADER_BYTES + vertices * 4)
    throw faults.malformed('byte 16', `a frame of ${frameBytes} bytes cannot hold ${vertices} vertices`);

  function section(what: string, start: number, length: number): Cursor {
    if (start < 0 && length !== 0) throw faults.malformed('byte 44', `${what} starts at byte ${start}`);
    file.at = length === 0 ? 0 : start;
    return file.part(length, what);
  }
  const skinList = section('the list of skins', skinsAt, skins * 64);
  const uvList = section('the list of texture coordinates', uvsAt, uvCount * 4);
  const triangleList = section('the list of triangles', trianglesAt, triangles * 12);
  const frameList = section('the list of frames', framesAt, frameCount * frameBytes);
  section('the list of strips', commandsAt, commands * 4);

  const corners = new Uint32Array(triangles * 3);
  const indices = new Uint16Array(triangles * 3);
  for (let at = 0; at < corners.length; at += 3) {
    for (const list of [corners, indices]) for (let i = 2; i >= 0; i--) list[at + i] = triangleList.u16();
  }
  const values = new Float32Array(uvCount * 2).map((_, i) =>
    i % 2 ? 1 - uvList.i16() / height : uvList.i16() / width,
  );
  return {
    frames: Array.from({ length: frameCount }, () => frameOf(frameList.part(frameBytes, 'a frame'), vertices)),
    corners,
    uvs: uvCount > 0 && width > 0 && height > 0 ? { values, stride: 2, indices } : undefined,
    skin: skins > 0 ? text.decode(skinList.terminated(64)) : '',
  };
}

/** Each vertex is three bytes within the frame's box, and the number of a rough normal. */
function frameOf(frame: Cursor, vertices: number): Frame {
  const [scale, offset] = [0, 1].map(() => [frame.f32(), frame.f32(), frame.f32()]);
  const name = text.decode(frame.terminated(16));
  const packed = frame.take(vertices * 4);
  const coordinate = (_: number, i: number) => packed[i + Math.floor(i / 3)] * scale[i % 3] + offset[i % 3];
  return { name, positions: () => new Float64Array(vertices * 3).map(coordinate) };
}
