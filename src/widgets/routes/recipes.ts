// What a card's menu can add, sized to suit the node.
import { Box3, Matrix4, Vector3 } from 'three';
import { Compare, Counter, Gate, Mover, Ramp, Toggle } from '../../behavior/components/logic.ts';
import { CollisionSensor, KeySensor, ProximitySensor, TouchSensor } from '../../behavior/components/sensors.ts';
import { Delay, TimeSensor } from '../../behavior/components/time.ts';
import type { ComponentType } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { Body } from '../../physics/components/bodies.ts';
import { Pointable } from '../../picking/pointable.ts';
import { forEachShownMesh } from '../../scene/meshes.ts';

export interface Recipe {
  readonly group: string;
  readonly label: string;
  readonly note?: string;
  readonly type: ComponentType;
  add(node: Node): void;
}

/** How near is near, in metres. */
const REACH = 2;

/** Round the meshes on and below a node, in its own space. With none, a metre's cube. */
function ownBox(node: Node): Box3 {
  const inwards = new Matrix4().fromArray(node.worldMatrix).invert();
  const box = new Box3();
  forEachShownMesh(node, false, (_, { bounds }, rows) => {
    if (!bounds) return;
    const placed = new Matrix4().fromArray([...rows.subarray(0, 12), 0, 0, 0, 1]).transpose();
    const part = new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max));
    box.union(part.applyMatrix4(placed.premultiply(inwards)));
  });
  const isSound = !box.isEmpty() && Number.isFinite(box.getSize(new Vector3()).length());
  return isSound ? box : box.setFromCenterAndSize(new Vector3(), new Vector3(1, 1, 1));
}

/** Its own axes by what they are to a door: the one that points most nearly up, and the longer of the others. */
function shapeOf(node: Node): { box: Box3; up: Vector3; across: Vector3; lengths: Vector3 } {
  const box = ownBox(node);
  const matrix = new Matrix4().fromArray(node.worldMatrix);
  const lengths = box.getSize(new Vector3()).multiply(new Vector3(...node.scale));
  const rise = (axis: number): number => new Vector3().setFromMatrixColumn(matrix, axis).normalize().y;
  const [upright, ...level] = [1, 0, 2].sort((a, b) => Math.abs(rise(b)) - Math.abs(rise(a)));
  const [wide] = level.sort((a, b) => Math.abs(lengths.getComponent(b)) - Math.abs(lengths.getComponent(a)));
  const up = new Vector3().setComponent(upright, Math.sign(rise(upright)) || 1);
  return { box, up, across: new Vector3().setComponent(wide, 1), lengths };
}

const tidy = (vector: Vector3): [number, number, number] =>
  vector.toArray().map((part) => Number(part.toPrecision(6)) + 0) as [number, number, number];

function moving(label: string, way: (shape: ReturnType<typeof shapeOf>) => Parameters<typeof Mover>[0]): Recipe {
  const { offset, angle, axis, pivot } = Mover.schema.defaults;
  const add = (node: Node): void => {
    node.set(Mover, { offset, angle, axis, pivot, ...way(shapeOf(node)) });
    // A loose body would fall, or be knocked out of its frame.
    if (node.has(Body)) node.set(Body, { type: 'kinematic' });
  };
  return { group: 'It moves', label, type: Mover, add };
}

function plain(group: string, label: string, type: ComponentType, note?: string, values: object = {}): Recipe {
  return { group, label, note, type, add: (node) => node.set(type, values as never) };
}

const [SENSES, THINKS] = ['It notices', 'In between'];

export const RECIPES: readonly Recipe[] = [
  {
    group: SENSES,
    label: 'Is clicked',
    note: 'a button',
    type: TouchSensor,
    add(node) {
      node.set(TouchSensor, {});
      // The sensor would add this by itself, but then no undo would take it away.
      if (!node.has(Pointable)) node.set(Pointable, { reports: 'hover', follow: false });
    },
  },
  {
    group: SENSES,
    label: 'Someone comes near',
    note: `within ${REACH} m`,
    type: ProximitySensor,
    add(node) {
      const scale = new Vector3().setFromMatrixScale(new Matrix4().fromArray(node.worldMatrix)).toArray();
      const box = ownBox(node).expandByVector(new Vector3(...scale.map((part) => REACH / (Math.abs(part) || 1))));
      node.set(ProximitySensor, { center: tidy(box.getCenter(new Vector3())), size: tidy(box.getSize(new Vector3())) });
    },
  },
  plain(SENSES, 'Is bumped into', CollisionSensor),
  plain(SENSES, 'A key is pressed', KeySensor, 'the J key', { key: 'j' }),
  plain(SENSES, 'Timer', TimeSensor, 'ticks every 3 s', { loop: true, duration: 3 }),
  moving('Swings open', ({ box, up, across }) => {
    const edge = box.getCenter(new Vector3()).addScaledVector(across, -box.getSize(new Vector3()).dot(across) / 2);
    return { angle: Math.PI / 2, axis: tidy(up), pivot: tidy(edge) };
  }),
  moving('Slides open', ({ across, lengths }) => ({ offset: tidy(across.multiply(lengths)) })),
  moving('Lifts open', ({ up, lengths }) => ({ offset: tidy(up.multiply(lengths)) })),
  plain(THINKS, 'Switch', Toggle, 'on, off, on'),
  plain(THINKS, 'Wait', Delay, 'for 1 s'),
  plain(THINKS, 'Fade', Ramp, 'from 0 to 1'),
  plain(THINKS, 'Count', Counter),
  plain(THINKS, 'Compare', Compare, 'two numbers'),
  plain(THINKS, 'Both, or either', Gate, 'two conditions'),
];

/** A node with one of these has a card even before it is wired. Those that notice come first. */
export const CARDED: readonly ComponentType[] = [...new Set(RECIPES.map(({ type }) => type))];

export const notices = (node: Node): boolean => RECIPES.some(({ group, type }) => group === SENSES && node.has(type));
