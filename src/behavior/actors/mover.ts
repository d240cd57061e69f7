import { Quaternion, Vector3 } from 'three';
import { EASINGS } from '../../animation/easing.ts';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { type Behavior, defineBehavior } from '../behavior.ts';
import { Mover } from '../components/logic.ts';
import { ramping } from './ramping.ts';

type Values = ComponentValues<typeof Mover>;
type Pose = NonNullable<Values['home']>;

/** A pose that differs by less is taken to be the mover's own, rounded by a file or a packet. */
const SLIGHT = 1e-6;

/** How far it is from home, in the axes of that pose. */
function departure(node: Node, { offset, angle, axis, pivot, progress }: Values): { shift: Vector3; turn: Quaternion } {
  const share = EASINGS.smooth(progress);
  const turn = new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), angle * share).normalize();
  const hinge = new Vector3(...pivot).multiply(new Vector3(...node.scale));
  const shift = hinge.clone().sub(hinge.applyQuaternion(turn));
  return { shift: shift.addScaledVector(new Vector3(...offset), share), turn };
}

function poseFrom(home: Pose, node: Node, values: Values): Pose {
  if (values.progress === 0) return home;
  const { shift, turn } = departure(node, values);
  const rotation = new Quaternion(...home.rotation);
  const position = shift.applyQuaternion(rotation).add(new Vector3(...home.position));
  return { position: position.toArray(), rotation: rotation.multiply(turn).toArray() };
}

/** Where the node goes back to. If something else has moved it while it was away, that moves its home too. */
function homeOf(node: Node, values: Values): Pose {
  const { position, rotation } = node;
  if (values.progress === 0) return { position, rotation };
  if (values.home) {
    const left = poseFrom(values.home, node, values);
    const now = [...position, ...rotation];
    if ([...left.position, ...left.rotation].every((part, i) => Math.abs(part - now[i]) < SLIGHT)) return values.home;
  }
  const { shift, turn } = departure(node, values);
  const shut = new Quaternion(...rotation).multiply(turn.invert());
  return { position: new Vector3(...position).sub(shift.applyQuaternion(shut)).toArray(), rotation: shut.toArray() };
}

export const mover: Behavior = defineBehavior({
  component: Mover,
  create(unit) {
    const { node } = unit;
    const advance = ramping(unit, unit.values.progress);
    /** The fields that the node's pose stands for. */
    let posed = unit.values;
    return {
      receive: (port) => port === 'flip' && unit.set({ on: !unit.values.on }),
      evaluate() {
        const progress = advance(unit.values.progress);
        if (progress === 0 && posed.progress === 0) return;
        const home = homeOf(node, posed);
        const kept = home === unit.values.home ? {} : { home };
        unit.set({ progress, ...(progress === 0 ? { home: null } : kept) });
        const { position, rotation } = poseFrom(home, node, unit.values);
        node.setPosition(...position).setRotation(...rotation);
        if (!unit.awake && progress !== posed.progress) unit.send('ended', unit.time);
        posed = unit.values;
      },
    };
  },
});
