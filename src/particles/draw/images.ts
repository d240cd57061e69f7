import { DataTexture, LinearFilter, LinearMipmapLinearFilter, SRGBColorSpace } from 'three/webgpu';
import type { EmitterValues } from '../components.ts';
import { blend, Noise, ramp } from './noise.ts';

/** Writes sRGB and alpha, from 0 to 1. `x` and `y` run from -1 to 1, with y up, and `phase` once round a loop. */
type Painter = (x: number, y: number, phase: number, out: Float32Array) => void;

interface Image {
  readonly columns: number;
  readonly rows: number;
  /** Of a cell, in pixels. */
  readonly width: number;
  readonly height: number;
  painter(): Painter;
}

/** Keeps a cell clear at its rim, so that no edge shows and none bleeds into the next. */
const inset = (x: number, y: number): number => ramp(0.97, 0.8, Math.max(Math.abs(x), Math.abs(y)));

function flame(): Painter {
  const [sway, licks, veins] = [new Noise(1, 3, 3), new Noise(2, 4, 3), new Noise(6, 6, 2, true)];
  return (x, y, phase, out) => {
    const height = (y + 1) / 2;
    // The gas speeds up as it rises, which draws the eddies out.
    const risen = Math.sqrt(height + 0.12);
    const bent = x + sway.at(x * 0.2 + phase, risen * 0.95 - 2 * phase) * (0.08 + 0.5 * height);
    const width = 0.8 * Math.sqrt(ramp(-0.05, 0.25, height)) * (1 - 0.62 * height);
    const body = 1 - (bent / width) ** 2 * 0.9 - height * 1.15 - 0.6 * ramp(0.72, 1, height);
    const heat = body + licks.at(bent * 0.42, risen * 0.7 - 2 * phase) * (0.25 + 0.6 * height);
    // It burns in thin sheets, which are brightest where they are seen edge on.
    const sheets = ramp(0.1, -0.6, veins.at(bent * 0.3 + 0.3, risen * 0.36 - phase)) + ramp(0.3, 0.08, heat);
    const warmth = ramp(-0.15, 0.9, heat) * 0.75 + sheets * 0.2 * ramp(0, 0.2, heat);
    out[0] = blend(0.9, 1, warmth);
    out[1] = blend(0.33, 0.74, warmth);
    out[2] = blend(0.03, 0.28, warmth * warmth);
    out[3] =
      ramp(0, 0.05 + 0.16 * height, heat) *
      Math.min(0.6 + 0.35 * sheets, 1) *
      ramp(0, 0.17, height) *
      inset(x, Math.max(y, 0));
  };
}

function smoke(): Painter {
  const [lumps, swirl] = [new Noise(3, 4, 4, true), new Noise(4, 3, 3)];
  return (x, y, phase, out) => {
    const [c, s] = [0.09 * Math.cos(2 * Math.PI * phase), 0.09 * Math.sin(2 * Math.PI * phase)];
    const u = x * 0.27 + 0.035 * swirl.at(x * 0.3 + c, y * 0.3 - s) + c;
    const v = y * 0.27 + 0.035 * swirl.at(x * 0.3 + 0.5 - s, y * 0.3 - c) + s;
    const lump = lumps.at(u, v);
    const distance = Math.sqrt(x * x + y * y);
    out.fill(0.76 + 0.24 * ramp(-0.6, 0.6, lump));
    out[3] = ramp(0, 1, 0.98 - distance * 1.15 + lump * 0.5) * ramp(0.98, 0.7, distance);
  };
}

function spray(): Painter {
  const drops = new Noise(5, 12, 2);
  return (x, y, phase, out) => {
    const distance = Math.sqrt(x * x + y * y);
    const drop = drops.at(x * 0.3 + phase, y * 0.3 + phase * 3);
    out.fill(1);
    out[3] =
      (0.2 * ramp(0.8, 0, distance) + 0.8 * ramp(0, 0.25, drop + 0.1 - distance * 0.75)) * ramp(0.98, 0.7, distance);
  };
}

const round = (alpha: (distance: number) => number) => (): Painter => (x, y, _phase, out) => {
  out.fill(1);
  out[3] = alpha(Math.hypot(x, y));
};

export const IMAGES: Record<EmitterValues['image'], Image> = {
  glow: { columns: 1, rows: 1, width: 64, height: 64, painter: round((r) => Math.exp(-4 * r * r) * ramp(1, 0.5, r)) },
  disc: { columns: 1, rows: 1, width: 64, height: 64, painter: round((r) => ramp(1, 0.85, r)) },
  flame: { columns: 8, rows: 6, width: 96, height: 160, painter: flame },
  smoke: { columns: 4, rows: 4, width: 128, height: 128, painter: smoke },
  spray: { columns: 2, rows: 2, width: 64, height: 64, painter: spray },
};

export function paint({ columns, rows, width, height, painter }: Image): DataTexture {
  const data = new Uint8ClampedArray(columns * rows * width * height * 4);
  const [pixel, color] = [painter(), new Float32Array(4)];
  for (let at = 0; at < data.length / 4; at++) {
    const x = at % (columns * width);
    const y = Math.floor(at / (columns * width));
    const cell = Math.floor(y / height) * columns + Math.floor(x / width);
    pixel(
      (((x % width) + 0.5) / width) * 2 - 1,
      1 - (((y % height) + 0.5) / height) * 2,
      cell / (columns * rows),
      color,
    );
    for (let channel = 0; channel < 4; channel++) data[at * 4 + channel] = color[channel] * 255;
  }
  return Object.assign(new DataTexture(new Uint8Array(data.buffer), columns * width, rows * height), {
    colorSpace: SRGBColorSpace,
    generateMipmaps: true,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    needsUpdate: true,
  });
}
