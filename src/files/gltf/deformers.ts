// The parts of a primitive that skins and morphs use.
import type { GeometryData, MorphTarget } from '../../geometry/geometry.ts';
import { Influences } from '../../geometry/influences.ts';
import type { Entry } from './entry.ts';

/** Each set has four joints, and their weights, for a vertex. */
export const INFLUENCE_SETS = [0, 1, 2, 3];

export function influencesOf(
  vertexCount: number,
  floats: (name: string, width: number) => Float32Array | undefined,
): Pick<GeometryData, 'joints' | 'weights'> {
  let influences: Influences | undefined;
  for (const set of INFLUENCE_SETS) {
    const [joints, weights] = [floats(`JOINTS_${set}`, 4), floats(`WEIGHTS_${set}`, 4)];
    if (!joints || !weights) break;
    influences ??= new Influences(vertexCount);
    for (let i = 0; i < joints.length; i++) influences.add(i >> 2, joints[i], weights[i]);
  }
  return influences?.finish() ?? {};
}

/** `offsets` gives zeros where a target lacks the attribute. */
export async function morphsOf(
  primitive: Entry,
  names: readonly unknown[],
  shaded: boolean,
  offsets: (target: Entry, name: string) => Promise<Float32Array>,
): Promise<MorphTarget[] | undefined> {
  const morphs: MorphTarget[] = [];
  for (const [index, target] of primitive.children('targets').entries()) {
    const name = names[index];
    morphs.push({
      name: typeof name === 'string' ? name : '',
      positions: await offsets(target, 'POSITION'),
      normals: shaded && target.has('NORMAL') ? await offsets(target, 'NORMAL') : null,
    });
  }
  return morphs.length > 0 ? morphs : undefined;
}
