import { Box3, Vector3 } from 'three/webgpu';
import type { View } from '../../scene/view.ts';
import { cornersInView } from './corners-in-view.ts';
import {
  coarse,
  farthest,
  MARGIN,
  type PlacedLight,
  type ShadowScene,
  type ShadowTile,
  square,
} from './shadow-views.ts';

/** The least and the most that one cascade's radius is of the one before. */
const [MIN_RATIO, MAX_RATIO] = [4, 8];
/** The first cascade aims to reach this many near distances: 5 m for a person's camera. */
const FIRST_REACH = 50;
/** Shadows fade over the last tenth of their reach, which should lie past the scene. */
const FADE_ROOM = 1.12;
/** Casters count up to this many widths of a cascade towards the light. More would use up depth's precision. */
const TALLEST = 512;
/** The tangent of half the angle below which a view is a long lens. */
const NARROW = 0.15;

/** What one cascade serves. */
interface Region {
  radius: number;
  /** In the light's axes. */
  box: Box3;
  /** Holds the box, and changes rarely as the eye moves, or shadows would crawl. */
  width: number;
}

function widthOf({ min, max }: Box3): number {
  return Math.max(max.x - min.x, max.y - min.y, 0);
}

/** A tile of a wall may be narrow, but has to agree with the others. */
function isNarrow({ orthographic, left, right, bottom, top, head }: View): boolean {
  return !head && (orthographic || Math.max(right - left, top - bottom) < 2 * NARROW);
}

/** The sun's tiles, nearest first. Each is cut down to the casters, which gives a small scene every texel. */
export function cascades(light: PlacedLight, scene: ShadowScene, size: number, maxCount: number): ShadowTile[] {
  const rotation = light.pose.clone().setPosition(0, 0, 0);
  const toLight = rotation.clone().transpose();
  const [casting, receiving] = [scene.casters, scene.receivers].map((box) => box.clone().applyMatrix4(toLight));
  const inLight = (point: Vector3): Vector3 => point.clone().applyMatrix4(toLight);
  const regions = (scene.views.every(isNarrow) ? seenRegions : spheres)(light, scene, maxCount, inLight);
  // A cascade that already holds every caster can serve all farther ones.
  const whole = regions.findIndex(({ width }) => width >= widthOf(casting));
  if (whole >= 0) regions.splice(whole, regions.length - 1 - whole);

  return regions.map(({ radius, box, width: wanted }) => ({
    size,
    radius,
    view(texels) {
      const width = coarse(Math.min(wanted, widthOf(casting))) * (1 + (2 * MARGIN) / texels);
      const middle = casting.min.clone().max(box.min).add(casting.max.clone().min(box.max)).divideScalar(2);
      const snap = (value: number): number => Math.round(value / (width / texels)) * (width / texels);
      const top = (Math.ceil(Math.min(casting.max.z, box.max.z + TALLEST * width) / width) + 1) * width;
      const far = coarse(Math.max(top - Math.max(box.min.z, receiving.min.z), 0) + width);
      const pose = rotation
        .clone()
        .setPosition(new Vector3(snap(middle.x), snap(middle.y), top).applyMatrix4(rotation));
      return { ...square(width / 2), pose, orthographic: true, near: 0, far };
    },
  }));
}

type Split = (
  light: PlacedLight,
  scene: ShadowScene,
  maxCount: number,
  inLight: (point: Vector3) => Vector3,
) => Region[];

/** Spheres around the observer, not slices of a view, so that all eyes and walls agree and turning changes nothing. */
const spheres: Split = (light, { eye, views, receivers }, maxCount, inLight) => {
  const nearest = receivers.distanceToPoint(eye);
  const first = Math.max(views[0].near * FIRST_REACH, 2 * nearest);
  const limit = light.range || first * MAX_RATIO ** Math.max(3, maxCount - 1);
  const seen = Math.min(farthest(receivers, eye), Math.max(...views.map(({ far }) => far)));
  const reach = coarse(Math.min(seen * FADE_ROOM, limit));
  const steps = Math.ceil((reach / first) ** (1 / Math.max(1, maxCount - 1)));
  const ratio = Math.min(Math.max(steps, MIN_RATIO), MAX_RATIO);
  const radii = [reach];
  while (radii.length < maxCount && radii[0] / ratio > nearest) radii.unshift(radii[0] / ratio);
  const centre = inLight(eye);
  return radii.map((radius) => ({
    radius,
    box: new Box3().expandByPoint(centre).expandByScalar(radius),
    width: 2 * radius,
  }));
};

/** A long lens or an orthographic view sees a speck of any sphere, so its cascades hold just what it sees. */
const seenRegions: Split = (light, { eye, views, receivers }, maxCount, inLight) => {
  const seenWithin = (radius: number): Vector3[] =>
    views.flatMap((view) => {
      const far = Math.min(view.far, radius + eye.distanceTo(new Vector3().setFromMatrixPosition(view.pose)));
      return far > view.near ? cornersInView({ ...view, far }, receivers) : [];
    });
  const seen = seenWithin(Infinity);
  if (seen.length === 0) return [];
  const reach = Math.min(Math.max(...seen.map((point) => point.distanceTo(eye))) * FADE_ROOM, light.range || Infinity);
  const nearest = Math.max(
    new Box3().setFromPoints(seen).distanceToPoint(eye),
    views[0].near * FIRST_REACH,
    reach / 4096,
  );
  const count = Math.min(Math.max(Math.ceil(Math.log(reach / nearest) / Math.log(MIN_RATIO)), 1), maxCount);
  return Array.from({ length: count }, (_, index) => {
    const radius = reach * (nearest / reach) ** ((count - 1 - index) / count);
    const box = new Box3().setFromPoints(seenWithin(radius).map(inLight));
    return { radius, box, width: widthOf(box) };
  }).filter(({ width }) => width > 0);
};
