import { MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer/simplifier';
import { Deviation } from './deviation.ts';
import { Pieces } from './pieces.ts';
import { type IndexedMesh, type LevelData, MAX_LEVELS, type MeshData } from './protocol.ts';
import { uvCross } from './triangles.ts';
import { extract, join, SIZES } from './vertices.ts';

/** The share of the triangles that a step aims to keep. A large mesh takes longer steps, so that it too ends small; a small
 * one that deforms takes shorter ones, since it soon loses its limbs. */
const stepFor = (triangles: number, deforms: boolean): number =>
  triangles > 10_000 ? 1 / 3 : deforms && triangles < 1000 ? 0.58 : 0.42;
/** A level that keeps more than this share of the last one's triangles is not worth its memory. */
const MOST_KEPT = 0.6;
const FEWEST_TRIANGLES = 2;
const MOST_STEPS = 12;
/** Each level's error is at least this many times the last one's, which leaves room to fade between them. */
const ERROR_GROWTH = 1.5;
/** As a share of the mesh's size: the error of single precision, and one at which the whole is a few pixels. */
const [LEAST_ERROR, MOST_ERROR] = [1e-6, 0.3];
/** Borders stay put while there are this many triangles for each of their edges, so that neighbouring meshes meet. */
const TRIANGLES_A_LOCKED_EDGE = 4;

/**
 * As a share of a deforming mesh's size: the error at which a level starts to eat into its limbs. Thin things that move
 * then flicker, though nothing strays by a pixel, so such a level's error counts for up to so many times as much.
 */
const [LIMB_ERROR, MOST_CAUTION] = [0.008, 12];

/** Coarser and coarser forms of a mesh, each with its measured error. `MeshoptSimplifier.ready` must have resolved. */
export function buildLevels(data: MeshData): LevelData[] {
  const joined = join(data);
  const { mesh } = joined;
  if (mesh.indices.length === 0) return [];
  const size = MeshoptSimplifier.getScale(mesh.positions, 3);
  const pieces = new Pieces(joined);
  const attributes = interleave(mesh, size);
  let deviations: Deviation[] | undefined;
  const levels: { indices: Uint32Array; error: number; positions?: Float32Array }[] = [];
  // Skinning is dear, so it pays to draw the same triangles from fewer vertices.
  const welded = data.motion && !joined.faceted && mesh.positions.length <= data.positions.length * MOST_KEPT;
  if (welded) levels.push({ indices: mesh.indices, error: size * LEAST_ERROR });
  let free = mesh.indices;
  let settled: Uint32Array = new Uint32Array(0);
  // No impostor can take over from a mesh that deforms, so its pieces have to go on shrinking.
  const swollen = Boolean(data.motion);

  for (let step = 0; step < MOST_STEPS && levels.length < MAX_LEVELS && free.length > FEWEST_TRIANGLES * 3; step++) {
    const target = Math.max(
      FEWEST_TRIANGLES,
      Math.floor((free.length / 3) * stepFor(free.length / 3, Boolean(data.motion))),
    );
    const flags: SimplifierFlags[] = ['Permissive', 'ErrorAbsolute'];
    if (target > pieces.borderEdges * TRIANGLES_A_LOCKED_EDGE) flags.push('LockBorder');
    const weights = attributes.weightsFor(free);
    const [simpler, estimate] = MeshoptSimplifier.simplifyWithAttributes(
      free,
      mesh.positions,
      3,
      attributes.values,
      weights.length,
      weights,
      joined.seams,
      target * 3,
      size,
      flags,
    );
    if (simpler.length === free.length) break;
    const { rescued, rest } = pieces.rescue(free, simpler, estimate, swollen);
    free = rest;
    settled = concatenate(settled, rescued);
    const indices = concatenate(settled, free);
    const last = levels.at(-1);
    if (indices.length === 0 || indices.length > (last ?? mesh).indices.length * MOST_KEPT) continue;

    deviations ??= posesOf(mesh).map((pose) => new Deviation(pose));
    const { positions, farthest = 0 } = swollen ? pieces.swell(indices) : {};
    const error = Math.max(...deviations.map((deviation) => deviation.of(indices)), farthest, size * LEAST_ERROR);
    if (!(error <= size * MOST_ERROR)) break;
    if (last && error <= last.error) Object.assign(last, { indices, positions });
    else levels.push({ indices, positions, error: Math.max(error, (last?.error ?? 0) * ERROR_GROWTH) });
  }
  return levels.map(({ indices, error, positions = mesh.positions }) => ({
    mesh: extract({ ...joined, mesh: { ...mesh, positions } }, indices),
    error: data.motion ? error * Math.min(1 + (error / (size * LIMB_ERROR)) ** 2, MOST_CAUTION) : error,
  }));
}

function posesOf(mesh: IndexedMesh): IndexedMesh[] {
  const { positions, indices, motion, normals } = mesh;
  // With no normals of its own it would be judged as if shaded flat, and the rest pose has judged its shading.
  const even = normals?.map((_, i) => Number(i % 3 === 0));
  return motion
    ? [mesh, { positions: positions.map((value, i) => value + motion[i]), indices, normals: even }]
    : [mesh];
}

function concatenate(first: Uint32Array, second: Uint32Array): Uint32Array {
  const both = new Uint32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** The attributes that steer the simplifier, side by side. */
function interleave(
  mesh: IndexedMesh,
  extent: number,
): { values: Float32Array; weightsFor(indices: Uint32Array): number[] } {
  const names = (['normals', 'colors', 'uvs', 'uvs1', 'motion'] as const).filter((name) => mesh[name]);
  const stride = names.reduce((sum, name) => sum + SIZES[name], 0);
  const values = new Float32Array((mesh.positions.length / 3) * stride);
  let offset = 0;
  for (const name of names) {
    const [array, size] = [mesh[name] as Float32Array, SIZES[name]];
    for (let i = 0; i < array.length; i++) values[Math.floor(i / size) * stride + offset + (i % size)] = array[i];
    offset += size;
  }
  const weightOf = (name: (typeof names)[number], indices: Uint32Array): number =>
    name === 'uvs' || name === 'uvs1'
      ? textureWeight(mesh[name] as Float32Array, indices)
      : { normals: 0.5, colors: 1, motion: 1 / extent }[name];
  return {
    values,
    weightsFor: (indices) => names.flatMap((name) => Array(SIZES[name]).fill(weightOf(name, indices))),
  };
}

/** Makes an image that slides by a triangle's size cost about as much as a surface that moves by it. */
function textureWeight(uvs: Float32Array, indices: Uint32Array): number {
  let area = 0;
  for (let at = 0; at < indices.length; at += 3) area += Math.abs(uvCross(uvs, indices, at));
  return area > 0 ? Math.min(100, 0.5 / Math.sqrt(area / (indices.length / 3))) : 10;
}
