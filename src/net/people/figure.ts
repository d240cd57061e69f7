// The built-in avatar: a round head with a face, a torso and mittens, in the person's colour.
import { LatheGeometry, Vector2 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { type Geometry, geometry } from '../../geometry/geometry.ts';
import { sphere } from '../../geometry/primitives.ts';
import { Look, Mesh } from '../../scene/components.ts';
import { type Material, material } from '../../scene/material.ts';
import type { AvatarMaker } from './avatar.ts';

/** From the chest's tip up to the neck: radius, and height from the eyes. */
const TORSO = [
  [0, -0.86],
  [0.05, -0.852],
  [0.095, -0.82],
  [0.13, -0.76],
  [0.165, -0.65],
  [0.2, -0.5],
  [0.218, -0.38],
  [0.212, -0.31],
  [0.18, -0.255],
  [0.12, -0.222],
  [0.06, -0.208],
  [0, -0.205],
];
/** Seconds from one blink to the next, and of one. */
const [BLINK_EVERY, BLINK] = [4.3, 0.12];
const MOUTH: Vec3 = [0.026, 0.006, 0.012];

function turned(outline: readonly number[][]): Geometry {
  const points = outline.map(([x, y]) => new Vector2(x, y));
  const { attributes, index } = new LatheGeometry(points, 20);
  return geometry({ positions: attributes.position.array, normals: attributes.normal.array, indices: index?.array });
}

/** All that one maker makes share two geometries and two materials. */
export function figures(): AvatarMaker {
  const [ball, chest] = [sphere(1, { segments: 20 }), turned(TORSO)];
  const [cloth, dark] = [material({ roughness: 0.65 }), material({ color: '#14161c', roughness: 0.25 })];

  return ({ head, torso, leftHand, rightHand }, { presence: { color, slot } }) => {
    const { world } = head;
    const blob = (parent: Node, position: Vec3, scale: Vec3, skin: Material = cloth): Node =>
      world.spawn({ parent, position, scale }, Mesh({ geometry: ball, material: skin, castShadow: skin === cloth }));
    const pale = Look({ tint: color.map((value) => 0.62 + 0.3 * value) as unknown as Vec3 });
    const bright = Look({ tint: color });

    blob(head, [0, -0.015, 0.02], [0.152, 0.158, 0.148]).add(pale);
    blob(head, [0, 0.022, 0.052], [0.163, 0.158, 0.153]).add(bright);
    const eyes = world.spawn({ parent: head });
    for (const side of [-1, 1]) {
      blob(eyes, [side * 0.052, 0, -0.112], [0.018, 0.026, 0.014], dark);
      blob(head, [side * 0.156, -0.015, 0.03], [0.024, 0.048, 0.048]).add(pale);
    }
    const mouth = blob(head, [0, -0.066, -0.112], MOUTH, dark);
    world.spawn(
      { parent: torso, position: [0, 0, 0.04], scale: [1, 1, 0.68] },
      Mesh({ geometry: chest, material: cloth }),
      bright,
    );
    for (const [hand, side] of [[leftHand, -1] as const, [rightHand, 1] as const]) {
      blob(hand.add(pale), [0, 0, 0.02], [0.042, 0.034, 0.062]);
      blob(hand, [-side * 0.04, 0.012, 0.02], [0.017, 0.017, 0.034]).rotateY(side * 0.6);
    }

    let [wasShut, wasOpen] = [false, 0];
    return ({ time, level, isNear }) => {
      const shut = isNear && (time + slot * 1.7) % BLINK_EVERY < BLINK;
      const open = isNear ? Math.min(1, Math.round(12 * Math.sqrt(level)) / 5) : 0;
      if (shut !== wasShut) eyes.setScale(1, shut ? 0.15 : 1, 1);
      if (open !== wasOpen) mouth.setScale(MOUTH[0], MOUTH[1] + 0.017 * open, MOUTH[2]);
      [wasShut, wasOpen] = [shut, open];
    };
  };
}
