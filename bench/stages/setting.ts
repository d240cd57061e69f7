// What every scene shares, as plain numbers: right-handed, Y up, linear colours.

export type Vec3 = [number, number, number];

export interface Aim {
  eye: Vec3;
  target: Vec3;
}

/** `fov` is vertical, in degrees. */
export interface CameraSetting extends Aim {
  fov: number;
  near: number;
  far: number;
}

/** Front faces are counter-clockwise. */
export interface Shape {
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint32Array;
}

export const SURFACE = { metallic: 0, roughness: 0.6 };
/** Shines from `from` towards the origin, with no shadows. */
export const SUN = { from: [1, 3, 2] as Vec3, lux: 2.5 };

export function seededRandom(): (low: number, high: number) => number {
  let state = 1;
  return (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
}

/** A saturated colour, so that pictures can be compared by hue whatever each engine's lighting. */
export function colorOfHue(turns: number): Vec3 {
  const channel = (shift: number) => 0.02 + 0.8 * (0.5 + 0.5 * Math.cos(2 * Math.PI * (turns - shift))) ** 2;
  return [channel(0), channel(1 / 3), channel(2 / 3)];
}
