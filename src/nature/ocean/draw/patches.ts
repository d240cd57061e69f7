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
/** Squares of this side are tested for being hidden. Larger ones seldom are, and smaller ones are not worth it. */
const TESTED = 128;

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

/** From a point to a square whose corner is at 0. */
function squaredGap(x: number, z: number, side: number): number {
  return Math.max(-x, x - side, 0) ** 2 + Math.max(-z, z - side, 0) ** 2;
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

  // For each plane: its X and Z, how far it leans out over a metre of patch, and the rest of its distance.
  const terms = Float64Array.from(
    planes.flatMap(({ normal: { x, y, z }, constant }) => {
      const lean = Math.abs(x) + Math.abs(z);
      return [x, z, lean, y * level + constant + (lean + Math.abs(y)) * margin];
    }),
  );

  const visit = (x: number, z: number, side: number): void => {
    const half = side / 2;
    for (let at = 0; at < terms.length; at += 4)
      if (terms[at] * (x + half) + terms[at + 1] * (z + half) + terms[at + 2] * half + terms[at + 3] < 0) return;
    if (squaredGap(centreX - x, centreZ - z, side) > (radius + margin) ** 2) return;
    const distance = Math.sqrt(squaredGap(headX - x, headZ - z, side) + height * height);
    if (side === TESTED && distance + 2 * side < view.far) {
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
