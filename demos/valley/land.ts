// Places are given as metres to the right of where you start, and ahead of it.
import { type Node, type Texture, texture, type Vec2, type Vec3, type World } from 'cyclorama';
import { editHeights, heightAt, sculpt, Terrain } from 'cyclorama/nature';
import { MathUtils } from 'cyclorama/three';

const { lerp, smoothstep } = MathUtils;

/** Of the first view, clockwise from north. */
export const HEADING = 0.7;
export const TREE_LINE = 430;
export const HUT: Vec2 = [13, 42];
/** Of the square that the maps cover. Beyond it their borders go on for ever. */
export const SIDE = 384;

const [COS, SIN] = [Math.cos(HEADING), Math.sin(HEADING)];

/** To X and Z. It is its own inverse. */
export const turned = (right: number, ahead: number): Vec2 => [right * COS + ahead * SIN, right * SIN - ahead * COS];

export function onGround(land: Node, right: number, ahead: number, above = 0): Vec3 {
  const [x, z] = turned(right, ahead);
  return [x, (heightAt(land, x, z) ?? 0) + above, z];
}

/** How far to the right the path is. It passes the hut, and turns into the wood. */
export const pathAt = (ahead: number): number =>
  2.2 * Math.sin(ahead / 7.5 - 0.5) + 1.2 + 5 * Math.sin(ahead / 26) - 75 * smoothstep(ahead, 45, 190);

/** From the middle of the path, or of the track to the hut's door, and at most 20. */
export function offPath(right: number, ahead: number): number {
  const middle = pathAt(ahead);
  if (Math.abs(right - middle) > 20) return 20;
  const across = Math.abs(right - middle) / Math.hypot(1, pathAt(ahead + 1) - middle);
  const isBeside = right > middle && right < HUT[0] - 1;
  const track = isBeside ? Math.abs(ahead - HUT[1] + 3 + 0.04 * (right - HUT[0]) ** 2) + 0.3 : Infinity;
  return Math.min(across, track) + Math.max(Math.abs(ahead) - 130, 0) / 10;
}

/** Each channel of a map, from 0 to 1. */
export function chart(width: number, at: (right: number, ahead: number) => Vec3): Texture {
  const data = new Uint8ClampedArray(width * width * 4).fill(255);
  const metres = (pixel: number): number => ((pixel + 0.5) / width - 0.5) * SIDE;
  for (let i = 0; i < width * width; i++) {
    const shares = at(...turned(metres(i % width), metres(Math.floor(i / width))));
    for (let channel = 0; channel < 3; channel++) data[i * 4 + channel] = 255 * shares[channel];
  }
  return texture({ pixels: { width, height: width, data }, wrapU: 'clamp', wrapV: 'clamp' });
}

export function raiseLand(world: World): Node {
  const land = world.spawn(
    { name: 'land' },
    Terrain({
      noise: { seed: 2755, wavelength: 3200, ridges: 0.8 },
      height: 1400,
      endless: true,
      size: [SIDE, SIDE],
      layers: [
        { kind: 'grass' },
        { kind: 'dirt', channel: 'g', color: [0.19, 0.135, 0.05] },
        { kind: 'gravel', channel: 'r', color: [0.3, 0.235, 0.15], parallax: 0.025 },
        { kind: 'rock', heights: [TREE_LINE + 130, 9999] },
        { kind: 'rock', slopes: [0.8, Math.PI] },
        { kind: 'snow', heights: [690, 9999], slopes: [0, 0.88] },
      ],
    }),
  );
  // The crags round the start become a pasture that falls away towards the view.
  const top = onGround(land, 0, 0)[1] + 5;
  editHeights(land, { at: turned(0, 30), radius: 150 }, (height, x, z) => {
    const [right, ahead] = turned(x, z);
    const swell = 0.5 * Math.sin(right / 9 + ahead / 17) + 7 * smoothstep(Math.abs(right - 5), 10, 90);
    const pasture = top + swell - 16 * Math.tanh(ahead / 130);
    return lerp(pasture, height, smoothstep(Math.hypot(right, ahead - 30), 55, 150));
  });
  sculpt(land, { at: turned(...HUT), radius: 15, level: onGround(land, ...HUT)[1] + 0.3, hardness: 0.45 });
  return land;
}
