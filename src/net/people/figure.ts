// The built-in avatar: a round head with a face, a torso and mittens, in the person's colour.
import { type BufferGeometry, LatheGeometry, TorusGeometry, Vector2 } from 'three';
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
const MOUTH: Vec3 = [0.027, 0.008, 0.012];

/** The arc of the smile, in radians. */
const SMILE = 1.7;

function adopt({ attributes, index }: BufferGeometry): Geometry {
  return geometry({ positions: attributes.position.array, normals: attributes.normal.array, indices: index?.array });
}

/** All that one maker makes share three geometries and three materials. */
export function figures(): AvatarMaker {
  const ball = sphere(1);
  const outline = TORSO.map(([x, y]) => new Vector2(x, y));
  const chest = adopt(new LatheGeometry(outline, 28));
  const smile = adopt(
    new TorusGeometry(0.04, 0.0045, 5, 8, SMILE).rotateZ(-(Math.PI + SMILE) / 2).translate(0, 0.033, 0),
  );
  const cloth = material({ roughness: 0.65 });
  // A face glows a little, so that it can be read in shade and at night.
  const face = material({ roughness: 0.65, emissive: [0.16, 0.14, 0.12] });
  const dark = material({ color: '#14161c', roughness: 0.25 });

  return ({ head, torso, leftHand, rightHand }, { presence: { color, slot } }) => {
    const { world } = head;
    const blob = (parent: Node, position: Vec3, scale: Vec3, skin: Material = face): Node =>
      world.spawn({ parent, position, scale }, Mesh({ geometry: ball, material: skin, castShadow: skin !== dark }));
    const pale = Look({ tint: color.map((value) => 0.62 + 0.3 * value) as unknown as Vec3 });
    const bright = Look({ tint: color });

    blob(head, [0, -0.015, 0.02], [0.152, 0.158, 0.148]).add(pale);
    blob(head, [0, 0.022, 0.052], [0.163, 0.158, 0.153], cloth).add(bright);
    const eyes = world.spawn({ parent: head });
    for (const side of [-1, 1]) {
      blob(eyes, [side * 0.052, 0, -0.112], [0.018, 0.026, 0.014], dark);
      blob(head, [side * 0.156, -0.015, 0.03], [0.024, 0.048, 0.048]).add(pale);
    }
    const lips = world.spawn({ parent: head, position: [0, -0.062, -0.119] }).rotateX(-0.3);
    const closed = world.spawn({ parent: lips }, Mesh({ geometry: smile, material: dark, castShadow: false }));
    const mouth = blob(lips, [0, 0, 0.006], MOUTH, dark);
    mouth.visible = false;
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
      if (open !== wasOpen) {
        mouth.setScale(MOUTH[0], MOUTH[1] + 0.016 * open, MOUTH[2]).visible = open > 0;
        closed.visible = open === 0;
      }
      [wasShut, wasOpen] = [shut, open];
    };
  };
}
