import { bindPose, box, clip, geometry, Mesh, Skin } from 'cyclorama';

/** Name, parent, the joint's place, and the middle and size of its limb. */
const LIMBS = [
  ['hips', null, [0, 0.95, 0], [0, 1.02, 0], [0.32, 0.2, 0.2]],
  ['chest', 'hips', [0, 1.15, 0], [0, 1.33, 0], [0.36, 0.34, 0.22]],
  ['head', 'chest', [0, 1.53, 0], [0, 1.66, 0], [0.18, 0.24, 0.2]],
  ...[-1, 1].flatMap((side) => [
    [`thigh${side}`, 'hips', [side * 0.1, 0.9, 0], [side * 0.1, 0.7, 0], [0.14, 0.4, 0.14]],
    [`shin${side}`, `thigh${side}`, [side * 0.1, 0.48, 0], [side * 0.1, 0.235, 0], [0.11, 0.47, 0.11]],
    [`arm${side}`, 'chest', [side * 0.2, 1.45, 0], [side * 0.45, 1.45, 0], [0.5, 0.09, 0.09]],
    [`thumb${side}`, `arm${side}`, [side * 0.7, 1.45, 0], [side * 0.73, 1.45, 0], [0.05, 0.03, 0.03]],
  ]),
];

/** A skinned figure of boxes, 1.78 m tall. */
export function figure(world, options = {}) {
  const root = world.spawn({ name: 'figure', ...options });
  const joints = [];
  const data = { positions: [], indices: [], joints: [], weights: [] };
  for (const [index, [name, parent, place, middle, size]] of LIMBS.entries()) {
    const above = LIMBS.findIndex(([other]) => other === parent);
    joints.push(
      world.spawn({
        name,
        parent: joints[above] ?? root,
        position: place.map((part, axis) => part - (LIMBS[above]?.[2][axis] ?? 0)),
      }),
    );
    const { positions, indices } = box(...size).values;
    data.indices.push(...Array.from(indices, (corner) => corner + data.positions.length / 3));
    data.positions.push(...Array.from(positions, (value, i) => value + middle[i % 3]));
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      data.joints.push(index, 0, 0, 0);
      data.weights.push(1, 0, 0, 0);
    }
  }
  const inverseBinds = LIMBS.flatMap(([, , [x, y, z]]) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]);
  world.spawn(
    { name: 'skin', parent: root },
    Mesh({ geometry: geometry(data) }),
    Skin({ joints, bindPose: bindPose({ inverseBinds }) }),
  );
  return root;
}

/** Swings the right arm about Y at 2 rad/s for a second, from straight out. */
export const wave = clip({
  name: 'wave',
  channels: [
    {
      node: 'hips/chest/arm1',
      property: 'rotation',
      times: [0, 1],
      values: [0, 0, 0, 1, 0, Math.sin(1), 0, Math.cos(1)],
    },
  ],
});
