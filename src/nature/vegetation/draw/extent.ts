import { Vector4 } from 'three/webgpu';
import type { PlantPart } from '../shape.ts';

/** Leaves a texel or two clear about each view. */
const MARGIN = 1.05;
const ELEVATIONS = [0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4].map((angle) => [Math.sin(angle), Math.cos(angle)]);

/** A solid about the upright axis that holds the parts, in the form that `halvesOf` takes. */
export function extentOf(parts: readonly PlantPart[]): Vector4 {
  const visit = (see: (across: number, y: number) => void): void => {
    for (const { positions, origin } of parts.map(({ geometry }) => geometry.values))
      for (let i = 0; i < positions.length; i += 3)
        see(
          Math.sqrt((positions[i] + origin[0]) ** 2 + (positions[i + 2] + origin[2]) ** 2),
          positions[i + 1] + origin[1],
        );
  };
  let [radius, low, high] = [0, Infinity, -Infinity];
  visit((across, y) => {
    radius = Math.max(radius, across);
    low = Math.min(low, y);
    high = Math.max(high, y);
  });
  if (radius === 0) return new Vector4(1, 1, 0, 0);
  const [middle, half] = [(low + high) / 2, Math.max((high - low) / 2, radius / 32)];
  let squareness = 0;
  for (const [sine, cosine] of ELEVATIONS) {
    let reach = 0;
    visit((across, y) => {
      reach = Math.max(reach, across * sine + Math.abs(y - middle) * cosine);
    });
    const [ball, drum] = [Math.hypot(radius * sine, half * cosine), radius * sine + half * cosine];
    squareness = Math.max(squareness, (reach - ball) / (drum - ball));
  }
  return new Vector4(radius * MARGIN, half * MARGIN, middle, squareness);
}
