// Shapes follow their nodes' scale and turn. These values do not, so a change of units or axes must convert them.
import { Quaternion, Vector3 } from 'three';
import type { Frame } from './frame.ts';
import type { ComponentsData, FieldData, NodeData } from './model-data.ts';

type Change = (value: never) => unknown;

function changed(data: FieldData, changes: Record<string, Change>): FieldData {
  const out = { ...data };
  for (const [key, change] of Object.entries(changes))
    if (out[key] !== undefined && out[key] !== null) out[key] = change(out[key] as never);
  return out;
}

/** Whether the body that a node is in, or with none the node itself, is a topmost part. */
function bodyIsTopmost(nodes: readonly NodeData[], node: NodeData): boolean {
  for (let at = node; at; at = nodes[at.parent]) if (at.components?.Body) return at.parent < 0;
  return node.parent < 0;
}

/** A node's components in the engine's frame. What is not of the right form is left for its field to refuse. */
export function reframeComponents(
  nodes: readonly NodeData[],
  node: NodeData,
  frame: Frame,
): ComponentsData | undefined {
  const { components } = node;
  const { factor } = frame;
  if (!components || (factor === 1 && !frame.turn)) return components;
  const turn = new Quaternion(...(frame.turn ?? []));
  const length = (value: number) => (typeof value === 'number' ? value * factor : value);
  const vector =
    (scale: number, turned: boolean): Change =>
    (value: number[]) => {
      if (value.length !== 3) return value;
      const scaled = new Vector3().fromArray(value).multiplyScalar(scale);
      return (turned ? scaled.applyQuaternion(turn) : scaled).toArray();
    };
  const linear =
    (...keys: string[]): Change =>
    (list: FieldData[]) =>
      list.map?.((item) =>
        item?.kind === 'angular' ? item : changed(item, Object.fromEntries(keys.map((key) => [key, length]))),
      ) ?? list;
  const { Joint: joint } = components;
  const isTop = node.parent < 0;
  const changes: Record<string, Record<string, Change> | undefined> = {
    Body: { velocity: vector(factor, isTop), angularVelocity: vector(1, isTop), inertia: vector(factor ** 2, false) },
    Character: { move: vector(factor, true) },
    PhysicsSettings: { gravity: vector(factor, true) },
    Joint: joint && {
      limits: linear('min', 'max'),
      drives: linear('position', 'velocity'),
      ...((joint.type === 'slider' || joint.type === 'distance') && { min: length, max: length, target: length }),
      ...((joint.other ?? null) === null &&
        bodyIsTopmost(nodes, node) && {
          otherFrame: (place: FieldData) =>
            changed(
              { rotation: [0, 0, 0, 1], ...place },
              {
                position: vector(factor, true),
                rotation: (value: number[]) => new Quaternion().fromArray(value).premultiply(turn).toArray(),
              },
            ),
        }),
    },
  };
  return Object.fromEntries(
    Object.entries(components).map(([name, data]) => [name, changed(data, changes[name] ?? {})]),
  );
}
