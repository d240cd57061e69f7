// A jointed figure, built from capsules and skinned as one mesh.
import {
  bindPose,
  capsule,
  type Geometry,
  geometry,
  Mesh,
  material,
  type Node,
  Skin,
  sphere,
  type Vec3,
  type World,
} from 'cyclorama';

interface Joint {
  name: string;
  parent: number;
  /** Where it stands at rest, in the figure's space. */
  at: Vec3;
  /** What it carries: a shape, where that is, how it is stretched, and its colour. */
  parts: [shape: Geometry, centre: Vec3, stretch: Vec3, color: Vec3][];
}

const [CLOTH, TROUSERS, HANDS, DARK]: Vec3[] = [
  [1, 1, 1],
  [0.04, 0.045, 0.07],
  [0.62, 0.38, 0.24],
  [0.02, 0.02, 0.025],
];
const EVEN: Vec3 = [1, 1, 1];
const limb = (radius: number, length: number): Geometry => capsule(radius, length + 2 * radius, { segments: 10 });
const ball = (radius: number): Geometry => sphere(radius, { segments: 14 });

const JOINTS: Joint[] = [
  { name: 'hips', parent: -1, at: [0, 0.95, 0], parts: [[ball(0.16), [0, 0.96, 0], [1.05, 0.8, 0.75], TROUSERS]] },
  { name: 'chest', parent: 0, at: [0, 1.02, 0], parts: [[limb(0.17, 0.22), [0, 1.23, 0], [1.08, 1, 0.72], CLOTH]] },
  {
    name: 'head',
    parent: 1,
    at: [0, 1.5, 0],
    parts: [
      [ball(0.115), [0, 1.64, 0], [0.95, 1.12, 1], HANDS],
      [ball(0.12), [0, 1.69, -0.012], [0.97, 0.8, 1], DARK],
    ],
  },
];
for (const [side, x] of [
  ['left', 1],
  ['right', -1],
] as const) {
  const add = (name: string, parent: number, at: Vec3, ...parts: Joint['parts']): number =>
    JOINTS.push({ name: `${side} ${name}`, parent, at, parts }) - 1;
  const [arm, leg] = [0.225 * x, 0.09 * x];
  const shoulder = add('arm', 1, [arm, 1.41, 0], [limb(0.052, 0.27), [arm, 1.275, 0], EVEN, CLOTH]);
  const elbow = add('forearm', shoulder, [arm, 1.14, 0], [limb(0.044, 0.22), [arm, 1.03, 0], EVEN, CLOTH]);
  add('hand', elbow, [arm, 0.87, 0], [ball(0.05), [arm, 0.86, 0], [0.8, 1.2, 1], HANDS]);
  const hip = add('thigh', 0, [leg, 0.92, 0], [limb(0.075, 0.4), [leg, 0.71, 0], EVEN, TROUSERS]);
  add(
    'shin',
    hip,
    [leg, 0.5, 0],
    [limb(0.06, 0.38), [leg, 0.3, 0], EVEN, TROUSERS],
    [ball(0.06), [leg, 0.045, 0.05], [1, 0.75, 2.1], DARK],
  );
}

/** The body of a figure in a coat of that colour. */
export function bodyIn(coat: Vec3): Geometry {
  const [positions, normals, colors, joints, weights, indices] = Array.from({ length: 6 }, (): number[] => []);
  for (const [joint, { parts }] of JOINTS.entries()) {
    for (const [{ values, vertexCount }, centre, stretch, color] of parts) {
      const first = positions.length / 3;
      for (const index of values.indices ?? []) indices.push(first + index);
      for (const [i, value] of values.positions.entries()) positions.push(value * stretch[i % 3] + centre[i % 3]);
      for (const [i, value] of values.normals?.entries() ?? []) normals.push(value / stretch[i % 3]);
      for (let vertex = 0; vertex < vertexCount; vertex++) {
        colors.push(...(color === CLOTH ? coat : color));
        joints.push(joint, 0, 0, 0);
        weights.push(1, 0, 0, 0);
      }
    }
  }
  return geometry({ positions, normals, colors, joints, weights, indices });
}

const matt = material({ roughness: 0.8 });
const pose = bindPose({
  inverseBinds: JOINTS.flatMap(({ at: [x, y, z] }) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]),
});

/** It faces +Z. */
export function spawnFigure(world: World, parent: Node, position: Vec3, body: Geometry): Node {
  const root = world.spawn({ name: 'marcher', parent, position });
  const joints: Node[] = [];
  for (const { name, parent: above, at } of JOINTS) {
    const from = JOINTS[above]?.at ?? [0, 0, 0];
    const offset: Vec3 = [at[0] - from[0], at[1] - from[1], at[2] - from[2]];
    joints.push(world.spawn({ name, parent: joints[above] ?? root, position: offset }));
  }
  return root.add(Mesh({ geometry: body, material: matt }), Skin({ joints, bindPose: pose }));
}
