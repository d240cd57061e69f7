import { Triangle, Vector4 } from 'three/webgpu';
import type { PlantPart } from '../shape.ts';

/** Leaves a texel or two clear about each view. */
const MARGIN = 1.05;
const ELEVATIONS = [0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4].map((angle) => [Math.sin(angle), Math.cos(angle)]);

/** A solid about the upright axis that holds the parts, in the form that `halvesOf` takes. */
export function extentOf(parts: readonly PlantPart[]): Vector4 {
  const visit = (see: (across: number, y: number) => void): void => {
    for (const { positions } of parts.map(({ geometry }) => geometry.values))
      for (let i = 0; i < positions.length; i += 3)
        see(Math.sqrt(positions[i] ** 2 + positions[i + 2] ** 2), positions[i + 1]);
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

/** The height of the middle of its area. Views that are blended agree best about that. */
export function pivotOf(parts: readonly PlantPart[]): number {
  const triangle = new Triangle();
  let [moment, area] = [0, 0];
  for (const { positions, indices = [] } of parts.map(({ geometry }) => geometry.values)) {
    for (let i = 0; i < indices.length; i += 3) {
      const { a, b, c } = triangle;
      for (const [corner, point] of [a, b, c].entries()) point.fromArray(positions, 3 * indices[i + corner]);
      const own = triangle.getArea();
      area += own;
      moment += (own * (a.y + b.y + c.y)) / 3;
    }
  }
  return area > 0 ? moment / area : 0;
}

/** The height above which a card is lit as leaves are, and below which as a trunk. */
export function crownOf(parts: readonly PlantPart[], extent: Vector4): number {
  const leaves = parts.filter(({ leafy }) => leafy);
  if (leaves.length === 0 || leaves.length === parts.length)
    return extent.z + (leaves.length ? -9 : 9) * (extent.x + extent.y);
  return Math.min(...leaves.map(({ geometry }) => geometry.bounds?.min[1] ?? 0));
}
