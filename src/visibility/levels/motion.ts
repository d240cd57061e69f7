// A level has to hold its shape in other poses too, so the simplifier is shown how the vertices can move.
import { Euler, Matrix4, Vector3 } from 'three';
import { Random } from '../../core/random.ts';
import { deformPositions, extentsOf, isDeformable, longestOf } from '../../geometry/deform.ts';
import { gathered } from '../../geometry/gather.ts';
import type { GeometryData } from '../../geometry/geometry.ts';
import type { MeshData } from './protocol.ts';

/** Radians about each axis. Each part turns about its middle, which moves its ends as much as a real bend of a radian does. */
const BEND = 0.12;

/** How far each vertex goes in a made-up pose, where every joint is bent and every morph is used. */
export function motionOf(data: GeometryData): Float32Array | undefined {
  if (!isDeformable(data)) return undefined;
  const { jointBoxes, morphRadii } = extentsOf(data);
  const random = new Random(0);
  const sign = (): number => (random.next() < 0.5 ? -1 : 1);
  const palette = new Float64Array(jointBoxes.length * 2);
  for (let at = 0; at < jointBoxes.length; at += 6) {
    const centre = new Vector3().fromArray(jointBoxes, at).lerp(new Vector3().fromArray(jointBoxes, at + 3), 0.5);
    const turn = new Matrix4().makeRotationFromEuler(new Euler(sign() * BEND, sign() * BEND, sign() * BEND));
    turn.setPosition(centre.clone().sub(centre.clone().applyMatrix4(turn)));
    palette.set(turn.transpose().elements.slice(0, 12), at * 2);
  }
  const moved = (joints: Float64Array | null, weights: number[]): Float32Array =>
    Float32Array.from(deformPositions(data, joints, weights), (value, i) => value - data.positions[i]);
  // Many morphs are never all used at once, so together they count for as much as the largest.
  const signs = morphRadii.map(sign);
  const share = Math.max(0, ...morphRadii) / (longestOf(moved(null, signs)) || 1);
  return moved(
    palette,
    signs.map((weight) => weight * share),
  );
}

/** A level with the joints, weights and morphs of the vertices that it kept. */
export function withDeformers(
  { motion: _motion, sources, ...level }: MeshData,
  { topology, origin, joints, weights, morphs }: GeometryData,
): GeometryData {
  if (!sources) return { ...level, topology, origin };
  const kept = <T extends Float32Array | Uint16Array>(values: T, size: number): T => gathered(values, size, sources);
  return {
    ...level,
    topology,
    origin,
    joints: joints && kept(joints, 4),
    weights: weights && kept(weights, 4),
    morphs: morphs?.map(({ name, positions, normals }) => ({
      name,
      positions: kept(positions, 3),
      normals: normals && kept(normals, 3),
    })),
  };
}
