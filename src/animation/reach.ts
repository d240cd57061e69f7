// Bounds that hold for every blend of a rig's clips at every time, so that nothing is posed in order to be culled.
import { composeRows, emptyBox, encloseMoved, IDENTITY_ROWS, multiplyRows, stretchOf } from '../core/affine.ts';
import { morphReach } from '../geometry/deform.ts';
import { LOCAL, MATRIX, SCALE, SHEAR } from '../kernels/layout.ts';
import type { Cell, Mixer } from './mixer.ts';
import type { Bones } from './skeleton.ts';

/** In the mesh's units. */
export interface Reach {
  /** As minimum then maximum. */
  readonly box: Float64Array;
  /** Its diagonal. */
  readonly size: number;
  /** The most that a joint scales the mesh by. */
  readonly stretch: number;
  /** The fastest that a vertex goes, in a second of the clips. */
  readonly rate: number;
}

/** What is known of a bone: its origin is within `radius` of `box`. */
interface Bound {
  /** Its matrix, if nothing moves it. */
  readonly fixed: Float64Array | null;
  readonly box: Float64Array;
  readonly radius: number;
  readonly stretch: number;
  /** How fast its origin goes, and how much faster a point goes for each of the mesh's units that it is from there. */
  readonly rate: number;
  readonly spin: number;
}

/** The values that a cell of three numbers can take, as a box. */
function rangeOf({ at, sources }: Cell, { rest, tracks }: Mixer): Float64Array {
  const range = Float64Array.of(...rest.subarray(at, at + 3), ...rest.subarray(at, at + 3));
  const added = new Float64Array(6);
  for (const { curve, track } of sources) {
    const { additive } = tracks[track];
    for (let axis = 0; axis < 3; axis++) {
      const [low, high] = [curve.range[axis], curve.range[axis + 3]];
      added[axis] += additive ? low - curve.start[axis] : 0;
      added[axis + 3] += additive ? high - curve.start[axis] : 0;
      range[axis] = additive ? range[axis] : Math.min(range[axis], low);
      range[axis + 3] = additive ? range[axis + 3] : Math.max(range[axis + 3], high);
    }
  }
  return range.map((value, i) => value + added[i]);
}

/** The fastest that a cell changes, in a second of the clips. */
function rateOfCell(cell: Cell | undefined, { tracks }: Mixer): number {
  let [fastest, added] = [0, 0];
  for (const { curve, track } of cell?.sources ?? []) {
    if (tracks[track].additive) added += curve.rate;
    else fastest = Math.max(fastest, curve.rate);
  }
  return fastest + added;
}

/** The size, along each axis, of the coordinate of a box that is furthest from zero. */
function farthest(box: Float64Array): [number, number, number] {
  return [Math.max(-box[0], box[3]), Math.max(-box[1], box[4]), Math.max(-box[2], box[5])];
}

function pointBox(x: number, y: number, z: number): Float64Array {
  return Float64Array.of(x, y, z, x, y, z);
}

function fixedAt(matrix: Float64Array): Bound {
  const box = pointBox(matrix[3], matrix[7], matrix[11]);
  return { fixed: matrix, box, radius: 0, stretch: stretchOf(matrix, 0), rate: 0, spin: 0 };
}

function boundBelow(parent: Bound, rest: Float64Array, cells: readonly Cell[], mixer: Mixer): Bound {
  if (parent.fixed && cells.length === 0) {
    const [local, matrix] = [new Float64Array(MATRIX), new Float64Array(MATRIX)];
    composeRows(rest, 0, local);
    multiplyRows(parent.fixed, 0, local, 0, matrix, 0);
    return fixedAt(matrix);
  }
  const [moves, turns, grows] = ['position', 'rotation', 'scale'].map((name) =>
    cells.find(({ property }) => property === name),
  );
  const offsets = moves ? rangeOf(moves, mixer) : pointBox(rest[0], rest[1], rest[2]);
  const scales = grows ? rangeOf(grows, mixer) : pointBox(rest[SCALE], rest[SCALE + 1], rest[SCALE + 2]);
  const scale = Math.max(...farthest(scales)) + Math.hypot(rest[SHEAR], rest[SHEAR + 1], rest[SHEAR + 2]);
  const length = Math.hypot(...farthest(offsets)) * parent.stretch;
  const box = parent.fixed ? emptyBox() : parent.box;
  if (parent.fixed) encloseMoved(parent.fixed, 0, offsets, 0, 0, box);
  return {
    fixed: null,
    box,
    radius: parent.fixed ? 0 : parent.radius + length,
    stretch: parent.stretch * scale,
    rate: parent.rate + parent.spin * length + rateOfCell(moves, mixer) * parent.stretch,
    spin: parent.spin + rateOfCell(turns, mixer) + (rateOfCell(grows, mixer) / scale || 0),
  };
}

/** `jointBoxes` are around the vertices that each joint holds, which may stray from them by `margin`. */
export function reachOf(bones: Bones, mixer: Mixer, jointBoxes: Float64Array, margin: number): Reach {
  const { parents, rests, cells, joints, top, binds } = bones;
  const bounds = [fixedAt(top)];
  for (let bone = 1; bone < parents.length; bone++)
    bounds.push(
      boundBelow(bounds[parents[bone]], rests.subarray(bone * LOCAL, (bone + 1) * LOCAL), cells[bone], mixer),
    );
  const box = emptyBox();
  let [stretch, rate] = [0, 0];
  for (let joint = 0; joint < joints.length; joint++) {
    if (!(jointBoxes[joint * 6] < Infinity)) continue;
    const bound = bounds[joints[joint]];
    const bind = joint * MATRIX < binds.length ? binds.subarray(joint * MATRIX) : IDENTITY_ROWS;
    const held = emptyBox();
    encloseMoved(bind, 0, jointBoxes, joint * 6, margin, held);
    const length = Math.hypot(...farthest(held)) * bound.stretch;
    if (bound.fixed) encloseMoved(bound.fixed, 0, held, 0, 0, box);
    else encloseMoved(IDENTITY_ROWS, 0, bound.box, 0, bound.radius + length, box);
    stretch = Math.max(stretch, bound.stretch * stretchOf(bind, 0));
    rate = Math.max(rate, bound.rate + bound.spin * length);
  }
  return { box, size: Math.hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]), stretch, rate };
}

/** The furthest that the weights of a cell can move a vertex, given how far each morph does at full weight. */
export function morphMargin({ at, width, sources }: Cell, { rest, tracks }: Mixer, radii: readonly number[]): number {
  let [most, added] = [morphReach(radii, rest, at, width), 0];
  for (const { curve, track } of sources) {
    let own = 0;
    for (let from = 0; from < curve.hull.length; from += width)
      own = Math.max(own, morphReach(radii, curve.hull, from, width));
    if (tracks[track].additive) added += own + morphReach(radii, curve.start);
    else most = Math.max(most, own);
  }
  return most + added;
}
