// What the Add menu makes.
import { Quaternion, Vector3 } from 'three';
import { Mover } from '../../behavior/components/logic.ts';
import { TouchSensor } from '../../behavior/components/sensors.ts';
import type { Component } from '../../core/component.ts';
import { boxAround, isAuthored, shift, standAt } from '../../edit/nodes.ts';
import {
  box,
  Cut,
  cylinder,
  Environment,
  Fog,
  type Geometry,
  Light,
  Mesh,
  material,
  type Node,
  type Vec3,
} from '../../index.ts';
import { CloudLayer, Sky } from '../../nature/sky/components.ts';
import { Weather } from '../../nature/weather/components.ts';
import { ParticleEffect } from '../../particles/components.ts';
import { Collider } from '../../physics/components/index.ts';
import { Text } from '../../ui/text/components.ts';
import type { IconName } from '../../widgets/icons.ts';
import { SHAPES } from '../../widgets/inspector/references.ts';
import { plainName } from '../../widgets/words.ts';
import { FLOOR_SIDE, layFloor, makeHills, makeSea, underSky } from './ground.ts';

/** Where a thing is to go. */
export interface Site {
  readonly spot: Vector3;
  /** A length that suits the view. */
  readonly unit: number;
  /** The way that the camera looks. */
  readonly sight: Vector3;
  /** What was selected. */
  readonly subject: readonly Node[];
}

export interface Thing {
  readonly group: string;
  readonly label: string;
  readonly icon: IconName;
  /** It is seen best with the horizon in view. */
  readonly isWide?: boolean;
  /** Is given a bare node at the origin. */
  make(node: Node, site: Site): unknown;
}

const solid = (geometry: Geometry, color: string): Component =>
  Mesh({ geometry, material: material({ color, roughness: 0.6 }) });
const lift = (node: Node, { spot, unit }: Site, height: number): Node => {
  shift(node, spot.clone().setY(spot.y + height * unit));
  return node;
};
const kind =
  (group: string, icon: IconName, isWide = false) =>
  (label: string, make: Thing['make']): Thing => ({ group, label, icon, isWide, make });
const [shape, ready, light, nature, weather, effect] = [
  kind('Shapes', 'cube'),
  kind('Ready to use', 'cube'),
  kind('Lights', 'light'),
  kind('Nature', 'cloud', true),
  kind('Weather', 'cloud', true),
  kind('Effects', 'spark'),
];
const stand = (node: Node, { spot, unit }: Site): void => standAt(node.setScale(unit), spot.toArray());

/** A plane starts through the middle and opens towards the eye. A box takes the corner that is nearest the eye. */
function section(node: Node, { subject, sight }: Site, form: 'plane' | 'box'): void {
  const others = subject.filter((one) => !one.has(Cut));
  const bounds = boxAround(others.length > 0 ? others : node.world.roots.filter(isAuthored));
  const size = bounds.getSize(new Vector3()).multiplyScalar(1.1);
  const middle = bounds.getCenter(new Vector3());
  size.max(new Vector3().addScalar((size.length() || 10) / 10));
  node.add(Cut({ shape: form, invert: form === 'box', scope: others.length === 1 ? others[0] : null }));
  if (form === 'box') {
    size.divideScalar(2);
    middle.add(new Vector3(...sight.toArray().map((share) => (share > 0 ? -0.5 : 0.5))).multiply(size));
  } else {
    const shares = sight.toArray().map(Math.abs);
    const axis = shares.indexOf(Math.max(...shares));
    const turn = new Quaternion().setFromUnitVectors(
      new Vector3(0, 0, 1),
      new Vector3().setComponent(axis, -Math.sign(sight.getComponent(axis))),
    );
    node.setRotation(...turn.toArray());
    size.applyQuaternion(turn.invert()).setZ(1);
  }
  shift(node.setScale(...(size.toArray().map(Math.abs) as unknown as Vec3)), middle);
}

export const SECTIONS: readonly Thing[] = (['plane', 'box'] as const).map((form) =>
  kind('Looking inside', 'section')(`Section ${form}`, (node, site) => section(node, site, form)),
);

export const THINGS: readonly Thing[] = [
  ready('Floor', (node, { unit }) =>
    layFloor(node, unit).add(solid(box(FLOOR_SIDE, 0.2, FLOOR_SIDE), '#8d939c'), Collider()),
  ),
  ready('Door', (node, site) => {
    node.add(solid(box(0.9, 2, 0.06), '#a9744a'), Mover({ angle: Math.PI / 2, pivot: [-0.45, 0, 0] }));
    stand(node, site);
  }),
  ready('Button', (node, site) => stand(node.add(solid(cylinder(0.15, 0.1), '#e0483c'), TouchSensor()), site)),
  ...Object.entries(SHAPES).map(([label, make]) =>
    shape(label, (node, site) => stand(node.add(solid(make(), '#c9ced6')), site)),
  ),
  light('Lamp', (node, site) => lift(node, site, 2).add(Light({ type: 'point', intensity: 12 * site.unit ** 2 }))),
  light('Spotlight', (node, site) =>
    lift(node, site, 3)
      .rotateX(-Math.PI / 2)
      .add(Light({ type: 'spot', intensity: 40 * site.unit ** 2, shadows: true })),
  ),
  light('Sunlight', (node, site) =>
    lift(node, site, 3)
      .rotateY(-0.6)
      .rotateX(-0.9)
      .add(Light({ type: 'directional', intensity: 2, shadows: true })),
  ),
  light('Background and exposure', (node) => node.add(Environment({ background: '#484d56' }))),
  nature('Sky', (node) => node.add(Sky())),
  nature('Sea', (node, { unit }) => makeSea(underSky(node), unit)),
  nature('Hills', (node, { unit }) => makeHills(underSky(node), unit)),
  weather('Clouds', (node) => underSky(node).add(CloudLayer())),
  ...(['rain', 'snow', 'thunderstorm'] as const).map((preset) =>
    weather(plainName(preset), (node) => underSky(node).add(Weather({ preset }))),
  ),
  weather('Fog', (node, { unit }) => node.add(Fog({ density: 0.02 / unit }))),
  ...(ParticleEffect.schema.fields.get('preset')?.choices ?? []).map((preset) =>
    effect(plainName(preset), (node, site) =>
      lift(node, site, 0)
        .setScale(site.unit)
        .add(ParticleEffect({ preset: preset as never })),
    ),
  ),
  ...SECTIONS,
  kind('Other', 'label')('Text', (node, site) =>
    lift(node, site, 1).add(Text({ text: 'Text', size: 0.3 * site.unit })),
  ),
  kind('Other', 'group')('Empty node', (node, site) => lift(node, site, 0)),
];
