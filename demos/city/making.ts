import { type Geometry, geometry, type Texture, texture, type Vec3 } from 'cyclorama';
import { type BufferGeometry, Color } from 'cyclorama/three';

/** Joins placed shapes, each in a colour, into one geometry. */
export function join(parts: [shape: BufferGeometry, color: string | Color][]): Geometry {
  const [positions, normals, colors, indices]: number[][] = [[], [], [], []];
  for (const [{ attributes, index }, paint] of parts) {
    const first = positions.length / 3;
    const { r, g, b } = new Color(paint);
    for (const corner of index?.array ?? Array(attributes.position.count).keys()) indices.push(first + corner);
    positions.push(...attributes.position.array);
    normals.push(...attributes.normal.array);
    for (let i = 0; i < attributes.position.count; i++) colors.push(r, g, b, 1);
  }
  return geometry({ positions, normals, colors, indices });
}

/** An image from sRGB bytes at each place, given from 0 to 1 and from the bottom left. */
export function paint(width: number, height: number, colorAt: (x: number, y: number) => Vec3): Texture {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 4) {
      const color = colorAt((column + 0.5) / width, 1 - (row + 0.5) / height);
      for (let channel = 0; channel < 3; channel++) data[at + channel] = color[channel];
    }
  }
  return texture({ pixels: { width, height, data } });
}

export const shade = (color: Vec3, by: number): Vec3 => [color[0] * by, color[1] * by, color[2] * by];

export function blend(from: Vec3, to: Vec3, share: number): Vec3 {
  const by = Math.min(1, Math.max(0, share));
  return [from[0] + (to[0] - from[0]) * by, from[1] + (to[1] - from[1]) * by, from[2] + (to[2] - from[2]) * by];
}

/** From 0 to 1, the same all over each whole cell. */
export function hash(x: number, y: number): number {
  const mixed = Math.imul(Math.floor(x), 374761393) + Math.imul(Math.floor(y), 668265263);
  const stirred = Math.imul(mixed ^ (mixed >>> 13), 1274126177);
  return ((stirred ^ (stirred >>> 16)) >>> 0) / 2 ** 32;
}

/** Smooth, from 0 to 1, and repeating every `period` cells. */
export function noise(x: number, y: number, period = 256): number {
  const [u, v] = [x - Math.floor(x), y - Math.floor(y)].map((part) => part * part * (3 - 2 * part));
  const at = (across: number, up: number): number => hash((x + across) % period, (y + up) % period);
  return (at(0, 0) * (1 - u) + at(1, 0) * u) * (1 - v) + (at(0, 1) * (1 - u) + at(1, 1) * u) * v;
}
