// Bark and stone, as maps that tile.

import { MathUtils } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import { remember } from '../../../files/remember.ts';
import { Material } from '../../../scene/material.ts';
import { Texture } from '../../../scene/texture.ts';
import { hash } from '../../terrain/noise.ts';

const { lerp, smoothstep } = MathUtils;
const SIDE = 192;

/** From 0 to 1. It has so many cells across and down a tile. */
function noise(u: number, v: number, across: number, down: number, seed: number): number {
  const x = (u + 1) * across;
  const y = (v + 1) * down;
  const column = Math.floor(x);
  const row = Math.floor(y);
  const s = smoothstep(x - column, 0, 1);
  const west = column % across;
  const east = (column + 1) % across;
  const north = row % down;
  const south = (row + 1) % down;
  const top = lerp(hash(west, north, seed), hash(east, north, seed), s);
  const bottom = lerp(hash(west, south, seed), hash(east, south, seed), s);
  return lerp(top, bottom, smoothstep(y - row, 0, 1)) / 2 ** 32;
}

/** At a place on the tile: its height, its sRGB grey, and how much lichen is on it. */
type Pattern = (u: number, v: number) => Vec3;

const PATTERNS = {
  furrowed(u, v) {
    const grain = noise(u, v, 64, 40, 1);
    const bent = u + 0.03 * noise(u, v, 8, 12, 2);
    const ridge = Math.min(Math.abs(noise(bent, v, 16, 4, 3) - 0.5) * 5, 1);
    return [1.6 * ridge + 0.6 * grain, 0.5 + 0.32 * ridge + 0.2 * grain, smoothstep(noise(u, v, 4, 4, 4), 0.55, 1)];
  },
  smooth(u, v) {
    const grain = noise(u, v, 32, 90, 1);
    const blotch = noise(u, v, 6, 8, 2);
    return [0.3 * grain + blotch, 0.64 + 0.14 * grain + 0.2 * blotch, smoothstep(noise(u, v, 8, 3, 3), 0.5, 1)];
  },
  papery(u, v) {
    const dash = smoothstep(noise(u, v, 9, 70, 1), 0.72, 0.9);
    const scar = smoothstep(noise(u, v, 4, 9, 2) + 0.25 * noise(u, v, 30, 40, 3), 0.86, 0.96);
    return [0.3 * dash + scar, (0.92 - 0.35 * dash) * (1 - 0.72 * scar), 0];
  },
  scaly(u, v) {
    const grain = noise(u, v, 70, 60, 1);
    const plate = Math.min(Math.abs(noise(u, v, 18, 10, 2) + 0.15 * grain - 0.57) * 6, 1);
    return [plate + 0.6 * grain, 0.52 + 0.26 * plate + 0.22 * grain, smoothstep(noise(u, v, 5, 4, 3), 0.6, 1)];
  },
  ringed(u, v) {
    const ring = smoothstep((v * 9 + 0.9 * noise(u, v, 2, 7, 1)) % 1, 0, 0.3);
    const fibre = noise(u, v, 80, 14, 2);
    const blotch = noise(u, v, 5, 5, 3);
    return [ring + 0.5 * fibre, 0.5 + 0.2 * ring + 0.15 * fibre + 0.15 * blotch, smoothstep(blotch, 0.6, 1)];
  },
  stone(u, v) {
    const [broad, fine, grain] = [noise(u, v, 5, 7, 1), noise(u, v, 19, 23, 2), noise(u, v, 80, 80, 3)];
    const crack = smoothstep(Math.abs(noise(u, v, 2, 4, 4) + 0.12 * broad + 0.05 * fine - 0.55), 0, 0.015);
    const lichen = smoothstep(noise(u, v, 9, 9, 5) + 0.3 * fine + 0.2 * grain, 0.98, 1.08);
    const grey = (0.58 + 0.16 * broad + 0.14 * fine + 0.16 * grain) * (0.85 + 0.15 * crack);
    return [4 * broad + 1.6 * fine + 0.45 * grain + 0.3 * crack, grey + 0.1 * lichen, lichen];
  },
} satisfies Record<string, Pattern>;

export type Surface = keyof typeof PATTERNS;

const painted = new Map<Surface, Texture[]>();

/** Its colours, and its normals. */
function mapsOf(surface: Surface): Texture[] {
  const heights = new Float32Array(SIDE * SIDE);
  const [colors, normals] = [0, 1].map(() => new Uint8ClampedArray(SIDE * SIDE * 4).fill(255));
  for (let i = 0; i < heights.length; i++) {
    const [height, grey, lichen] = PATTERNS[surface]((i % SIDE) / SIDE, Math.floor(i / SIDE) / SIDE);
    heights[i] = height;
    colors[i * 4] = 255 * grey * (1 - 0.01 * lichen);
    colors[i * 4 + 1] = 255 * grey * (1 + 0.015 * lichen);
    colors[i * 4 + 2] = 255 * grey * (1 - 0.08 * lichen);
  }
  for (let i = 0; i < heights.length; i++) {
    const x = heights[i] - heights[i - (i % SIDE) + ((i + 1) % SIDE)];
    const y = heights[(i + SIDE) % heights.length] - heights[i];
    const scale = 127.5 / Math.sqrt(x * x + y * y + 1);
    normals[i * 4] = 127.5 + x * scale;
    normals[i * 4 + 1] = 127.5 + y * scale;
    normals[i * 4 + 2] = 127.5 + scale;
  }
  return [colors, normals].map((data) => new Texture({ pixels: { width: SIDE, height: SIDE, data } }));
}

export function surfaceMaterial(surface: Surface, color: Vec3): Material {
  const [colorMap, normalMap] = remember(painted, surface, () => mapsOf(surface));
  return new Material({ name: surface, color, colorMap, normalMap, roughness: 0.95 });
}
