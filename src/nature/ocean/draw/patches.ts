// The squares that a surface is drawn with. They are fixed in the world and chosen by distance from the head, so all walls agree.
import { Box3, BufferAttribute, InstancedBufferGeometry } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import type { DrawerView } from '../../../render/drawers/drawer.ts';
import { judgedFrom, planesOf } from '../../../scene/view.ts';
import type { WaterBody } from '../body.ts';
import { TURN } from '../lattice.ts';
import type { Texels } from './texels.ts';

/** In metres. */
const [SMALLEST, LARGEST] = [1, 2 ** 17];
/** A patch serves out to this many times its side. Over the last share of that, it turns into the next coarser. */
export const [RANGE, MORPH_START] = [4, 0.86];
/** A wave is whole while its length spans the first number of cells, and gone at the second. */
export const [WHOLE_CELLS, GONE_CELLS] = [5, 2.5];
/** Breakers flatten between these distances. */
export const SURF_FADE = [160, 320] as const;
/** Smaller patches are not worth a test for being hidden. */
const SMALLEST_TESTED = 64;

/** The largest cell for each metre of distance. */
export const cellAngle = (cells: number): number => 2 / (RANGE * cells);

/** Each position is a column and a row. */
export function patchGeometry(cells: number): InstancedBufferGeometry {
  const side = cells + 1;
  const positions = Array.from({ length: side * side }, (_, at) => [at % side, Math.floor(at / side), 0]);
  const corners = Array.from({ length: cells * cells }, (_, cell) => {
    const at = cell + Math.floor(cell / cells);
    return [at, at + side, at + side + 1, at, at + side + 1, at + 1];
  });
  const geometry = new InstancedBufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(new Float32Array(positions.flat()), 3));
  geometry.setIndex(corners.flat());
  return geometry;
}

/** Past this distance no wave is left in the mesh. */
function flatFrom({ spectrum: { waves, moving }, seabed }: WaterBody, cells: number): number {
  const longest = moving > 0 ? TURN / waves[0].number : 0;
  return Math.max((1.2 * longest) / (GONE_CELLS * cellAngle(cells)), seabed ? SURF_FADE[1] : 0);
}

/** Adds those that a view may see to `texels`, nearest first, as a corner less the origin and a side. */
export function addPatches(
  texels: Texels,
  body: WaterBody,
  { view, hides }: DrawerView,
  { origin, height, cells, endless }: { origin: Vec3; height: number; cells: number; endless: boolean },
): void {
  const [headX, , headZ] = judgedFrom(view);
  const { level, reach, outline } = body;
  const planes = [...planesOf(view, [0, 0, 0]), ...(view.clip ?? [])];
  // A sea goes on to the horizon, whatever the far plane.
  if (!outline && endless) planes.splice(5, 1);
  const [flat, margin, box] = [flatFrom(body, cells), reach * (1 + body.spectrum.sway) + 0.01, new Box3()];
  const [centreX, centreZ] = outline?.centre ?? [headX, headZ];
  const radius = outline ? Math.hypot(...outline.half) : LARGEST;

  const visit = (x: number, z: number, side: number): void => {
    const gapTo = (toX: number, toZ: number): number => {
      const [across, down] = [Math.max(x - toX, toX - x - side, 0), Math.max(z - toZ, toZ - z - side, 0)];
      return across * across + down * down;
    };
    if (gapTo(centreX, centreZ) > (radius + margin) ** 2) return;
    const half = side / 2;
    for (const { normal, constant } of planes) {
      const spread = (Math.abs(normal.x) + Math.abs(normal.z)) * (half + margin) + Math.abs(normal.y) * margin;
      if (normal.x * (x + half) + normal.y * level + normal.z * (z + half) + constant < -spread) return;
    }
    const distance = Math.sqrt(gapTo(headX, headZ) + height * height);
    if (side >= SMALLEST_TESTED && distance + 2 * side < view.far) {
      box.min.set(x - margin, level - margin, z - margin);
      box.max.set(x + side + margin, level + margin, z + side + margin);
      if (hides(box)) return;
    }
    if (side <= SMALLEST || distance >= (distance > flat ? 1 : RANGE) * half) {
      texels.add(x - origin[0], z - origin[2], side, 0);
      return;
    }
    const nearest = Number(headX > x + half) + 2 * Number(headZ > z + half);
    for (let turn = 0; turn < 4; turn++)
      visit(x + ((turn ^ nearest) & 1) * half, z + ((turn ^ nearest) >> 1) * half, half);
  };
  const [west, north] = [centreX, centreZ].map((at) => Math.floor(at / LARGEST) * LARGEST);
  for (const across of [0, -1, 1])
    for (const down of [0, -1, 1]) visit(west + across * LARGEST, north + down * LARGEST, LARGEST);
}
