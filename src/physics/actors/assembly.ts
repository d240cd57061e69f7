import { Matrix4, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { Collider } from '../components/index.ts';
import { Unfit } from '../faults.ts';
import { type ColliderValues, type Fitted, resolveCollider } from '../fit.ts';
import { matrixBelow, type Pose, split } from '../frames.ts';
import type { Jolt } from '../jolt/runtime.ts';
import type { Build } from './actor.ts';

/** The colliders of one body, as one shape. */
export interface Assembly {
  readonly shape: Jolt.Shape;
  readonly anchor: Vector3;
  /** For each part, its node and that node's collider. */
  readonly parts: readonly Node[];
  readonly colliders: readonly ColliderValues[];
}

/** A shape that is farther than this from its node is given an origin of its own. */
const FAR = 500;

/** What has no inside cannot be dynamic, nor a trigger. */
function withVolume(fitted: Fitted): Fitted {
  const { matrix } = fitted;
  if (fitted.shape === 'mesh')
    return { shape: 'convex', pieces: [{ geometry: fitted.geometry, matrix: new Matrix4() }], matrix };
  if (fitted.shape === 'heightfield' || (fitted.shape === 'plane' && !fitted.size))
    throw new Unfit(`a ${fitted.shape} without edges or thickness cannot be dynamic`);
  return fitted;
}

/** Null if none of the nodes has a shape. `stretch` is that of the build's node, which they are on or below. */
export function assemble(
  build: Build,
  nodes: readonly Node[],
  stretch: Matrix4,
  needsVolume: boolean,
): Assembly | null {
  const { shapes } = build.context.space;
  const placed: (Pose & { shape: Jolt.Shape; node: Node; values: ColliderValues })[] = [];
  for (const node of nodes) {
    const values = node.get(Collider) ?? Collider.schema.defaults;
    const toBody = matrixBelow(build.node, node, build.use).premultiply(stretch);
    const forms = resolveCollider(node, build.use);
    if (forms.length === 0 && node.has(Collider))
      build.repaired('its collider has no size and no mesh to fit, so it is left out', node);
    for (const given of forms) {
      const { matrix, ...form } = needsVolume ? withVolume(given) : given;
      if (form.shape !== given.shape)
        build.repaired('a triangle mesh cannot be dynamic or a trigger, so its convex hull is used', node);
      const { position, rotation, stretch: own } = split(matrix.clone().premultiply(toBody).elements);
      const { shape, offset, repair } = shapes.of(form, values, own);
      if (repair) build.repaired(repair, node);
      if (offset) position.add(offset.clone().applyQuaternion(rotation));
      placed.push({ shape, position, rotation, node, values });
    }
  }
  if (placed.length === 0) return null;
  const anchor = placed[0].position.length() > FAR ? placed[0].position.clone() : new Vector3();
  for (const { position } of placed) position.sub(anchor);
  const shape = shapes.compound(placed);
  build.onDrop(() => shapes.doubt([shape, ...placed.map((part) => part.shape)]));
  return { shape, anchor, parts: placed.map(({ node }) => node), colliders: placed.map(({ values }) => values) };
}
