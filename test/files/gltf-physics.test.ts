import { Mesh } from 'cyclorama';
import { Body, Collider, Joint } from 'cyclorama/physics';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../saving/kit.ts';
import { GltfBuilder } from './gltf-builder.ts';
import { failure, open } from './support.ts';

const physical = (physics, rest = {}) => ({ extensions: { KHR_physics_rigid_bodies: physics }, ...rest });

/** The first node is the scene, and is named `part`. */
async function opened(
  nodes,
  { shapes = [{ type: 'sphere' }], shapesName = 'KHR_implicit_shapes', generator = '', ...lists } = {},
) {
  const gltf = new GltfBuilder();
  gltf.json.asset.generator = generator;
  gltf.json.nodes = nodes.map((node, index) => ({ name: index === 0 ? 'part' : `n${index}`, ...node }));
  gltf.json.extensionsRequired = gltf.json.extensionsUsed = [shapesName, 'KHR_physics_rigid_bodies'];
  gltf.json.extensions = { [shapesName]: { shapes }, KHR_physics_rigid_bodies: lists };
  const result = await open(gltf.glb(), { name: 'a.glb' });
  return { ...result, part: result.root.find('part') };
}

const SHAPE = { geometry: { shape: 0 } };
const colliderOf = async (shape) =>
  (await opened([physical({ collider: SHAPE })], { shapes: [shape] })).part.get(Collider);

describe('motions', () => {
  const bodyOf = async (motion, rest?) => (await opened([physical({ motion, collider: SHAPE }, rest)])).part.get(Body);

  test("velocities turn from the node's space into its parent's", async () => {
    const motion = {
      mass: 5,
      linearVelocity: [0, 0, 2],
      angularVelocity: [3, 0, 0],
      centerOfMass: [0, 1, 0],
      gravityFactor: -1,
    };
    const body = await bodyOf(motion, { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], scale: [3, 3, 3] });
    expect(body).toMatchObject({ type: 'dynamic', mass: 5, centerOfMass: [0, 1, 0], gravityScale: -1, inertia: null });
    expectClose([...body.velocity, ...body.angularVelocity], [2, 0, 0, 0, 0, -3]);
  });

  test('zero stands for infinity', async () => {
    expect(await bodyOf({ mass: 0 })).toMatchObject({ type: 'kinematic', mass: null });
    expect(await bodyOf({ mass: 1, inertiaDiagonal: [0, 2, 0] })).toMatchObject({
      type: 'dynamic',
      inertia: [0, 2, 0],
    });
    const turnstile = await bodyOf({ mass: 0, inertiaDiagonal: [1, 1, 1] });
    expect([turnstile.type, turnstile.mass > 1e9]).toEqual(['dynamic', true]);
  });

  test('one with no collider touches nothing', async () => {
    expect((await opened([physical({ motion: {} }, { mesh: 0 })])).part.get(Collider).collidesWith).toEqual([
      'nothing',
    ]);
    const compound = await opened([
      physical({ motion: {} }, { mesh: 0, children: [1] }),
      physical({ collider: SHAPE }),
    ]);
    expect(compound.part.has(Collider)).toBe(false);
  });
});

describe('shapes', () => {
  test.each([
    [{ type: 'box' }, { shape: 'box', size: [1, 1, 1] }],
    [
      { type: 'sphere', sphere: { radius: 2 } },
      { shape: 'sphere', radius: 2 },
    ],
    [{ type: 'capsule' }, { shape: 'capsule', radius: 0.25, topRadius: null, height: 1, offset: [0, 0, 0] }],
    // Its spheres are at -1 and 1, so its tips are at -2 and 1.5.
    [
      { type: 'capsule', capsule: { height: 2, radiusBottom: 1, radiusTop: 0.5 } },
      { radius: 1, topRadius: 0.5, height: 3.5, offset: [0, -0.25, 0] },
    ],
    [
      { type: 'cylinder', cylinder: { height: 2, radiusTop: 0 } },
      { shape: 'cylinder', radius: 0.25, topRadius: 0, height: 2 },
    ],
    [{ type: 'plane' }, { shape: 'plane', size: null }],
    [{ type: 'plane', plane: { sizeX: 2, sizeZ: 3 } }, { size: [2, 0, 3] }],
  ])('%j', async (shape, expected) => expect(await colliderOf(shape)).toMatchObject(expected));

  test('a mesh that is also drawn is not copied, in any spelling', async () => {
    const old = (shape) => [{ shape: 0 }, { shapes: [shape], shapesName: 'KHR_collision_shapes' }];
    const hull = { KHR_physics_rigid_bodies: { convexHull: true } };
    for (const [shape, collider, lists] of [
      ['mesh', { geometry: { mesh: 0 } }],
      ['convex', { geometry: { node: 0, convexHull: true } }],
      ['mesh', { geometry: { node: 1 } }],
      ['mesh', ...old({ type: 'trimesh', trimesh: { mesh: 0 } })],
      ['convex', ...old({ type: 'convex', convex: { mesh: 0 } })],
      ['convex', ...old({ type: 'mesh', mesh: { mesh: 0 }, extensions: hull })],
    ]) {
      const { part, world } = await opened([physical({ collider }, { mesh: 0, scale: [2, 2, 2] }), { mesh: 0 }], lists);
      expect([part.get(Collider).shape, part.get(Collider).geometry === part.get(Mesh).geometry]).toEqual([
        shape,
        true,
      ]);
      expect(world.query(Mesh)).toHaveLength(1);
    }
  });

  test("a subtree outside the scene becomes one mesh, in its top's space, with mirrored faces kept outwards", async () => {
    const { part, triangles } = await opened([
      physical({ collider: { geometry: { node: 1 } } }),
      { mesh: 0, translation: [50, 0, 0], children: [2] },
      { mesh: 0, scale: [-1, 1, 1], translation: [0, 0, 1] },
    ]);
    const { geometry } = part.get(Collider);
    expect([triangles, geometry.bounds]).toEqual([0, { min: [-2, 0, 0], max: [2, 3, 1] }]);
    expect([...geometry.values.indices]).toEqual([0, 1, 2, 3, 5, 4]);
  });

  test('a fault in a shape names the node that uses it', async () => {
    const { message } = await failure(colliderOf({ type: 'sphere', sphere: { radius: -1 } }));
    expect(message).toMatch(/shapes\[0\]\.sphere\.radius: expected a number from 0 up, not -1, in node "part"/);
  });

  test('an unknown shape is a warning', async () => {
    const { part, warnings } = await opened([physical({ collider: SHAPE })], { shapes: [{ type: 'torus' }] });
    expect([part.has(Collider), warnings]).toEqual([false, [expect.stringMatching(/nodes\[0\].*"torus"/)]]);
  });
});

test('a material gives its dynamic friction and its rules', async () => {
  const physicsMaterials = [
    { staticFriction: 0.9, dynamicFriction: 0.2, restitution: 0.7, restitutionCombine: 'minimum' },
  ];
  const { part } = await opened([physical({ collider: { ...SHAPE, physicsMaterial: 0 } })], { physicsMaterials });
  expect(part.get(Collider)).toMatchObject({
    friction: 0.2,
    restitution: 0.7,
    frictionCombine: 'auto',
    restitutionCombine: 'minimum',
  });
});

test("Blender's unsaid rule is the average, unless another material has one", async () => {
  const { part } = await opened([physical({ collider: { ...SHAPE, physicsMaterial: 0 } })], {
    physicsMaterials: [{}, { restitutionCombine: 'maximum' }],
    generator: 'Khronos glTF Blender I/O v4.3.47',
  });
  expect(part.get(Collider)).toMatchObject({ frictionCombine: 'average', restitutionCombine: 'auto' });
});

test('filters part the pairs that share no system, and stop nothing that is in none', async () => {
  const sets = [['a'], ['b'], ['a', 'b'], ['b', 'c']];
  const collisionFilters = sets.flatMap((collisionSystems) => [
    ...[...sets, []].map((collideWithSystems) => ({ collisionSystems, collideWithSystems })),
    { collisionSystems, notCollideWithSystems: ['c'] },
  ]);
  const nodes = collisionFilters.map((_, collisionFilter) => physical({ collider: { ...SHAPE, collisionFilter } }));
  const { part } = await opened([{ children: nodes.map((_, i) => i + 1) }, ...nodes], { collisionFilters });
  const ours = part.children.map((node) => node.get(Collider));
  const overlap = (a, b) => a.some((name) => b.includes(name));
  for (const [i, { collideWithSystems: wanted, notCollideWithSystems: unwanted }] of collisionFilters.entries()) {
    expect(ours[i].collidesWith).toEqual([]);
    expect(ours.map(({ groups }) => !overlap(ours[i].ignores, groups))).toEqual(
      collisionFilters.map(({ collisionSystems: own }) => (wanted ? overlap(wanted, own) : !overlap(unwanted, own))),
    );
  }
});

test('a trigger beside a collider gets a child, and the parts of a compound one stay triggers', async () => {
  const { part } = await opened([
    physical({ collider: SHAPE, trigger: SHAPE }, { children: [1] }),
    physical({ trigger: { nodes: [2] } }, { children: [2] }),
    physical({ trigger: SHAPE }),
  ]);
  const roles = [part, ...['trigger', 'n1', 'n2'].map((name) => part.find(name))].map(
    (node) => node.get(Collider)?.role,
  );
  expect(roles).toEqual(['solid', 'trigger', undefined, 'trigger']);
});

describe('joints', () => {
  const jointOf = async (description) =>
    (
      await opened([physical({ joint: { connectedNode: 1, joint: 0, enableCollision: true } }), {}], {
        physicsJoints: [description],
      })
    ).part.get(Joint);
  const linear = (axes, min = 0, max = 0, rest = {}) => ({ linearAxes: axes, min, max, ...rest });
  const angular = (axes, min = 0, max = 0, rest = {}) => ({ angularAxes: axes, min, max, ...rest });
  const PINNED = linear([0, 1, 2]);

  test.each([
    [[PINNED, angular([0, 2, 1])], { type: 'fixed' }],
    [[linear([0]), linear([2]), linear([1])], { type: 'point' }],
    [[PINNED, angular([0]), angular([1])], { type: 'hinge', axis: [0, 0, 1], min: null, max: null }],
    [
      [PINNED, angular([1, 2]), angular([0], -0.25, 1, { stiffness: 9 })],
      { type: 'hinge', axis: [1, 0, 0], min: -1, max: 0.25, stiffness: 9 },
    ],
    [[linear([0, 2]), angular([0, 1, 2]), linear([1], 0, 2)], { type: 'slider', axis: [0, 1, 0], min: -2, max: 0 }],
    [[linear([0, 1, 2], 1, 3)], { type: 'distance', min: 1, max: 3 }],
    [[PINNED, angular([0, 2], 0, 0.5)], { type: 'cone', axis: [0, 1, 0], max: 0.5, twist: null }],
    [[PINNED, angular([0, 2], 0, 0.5), angular([1])], { type: 'cone', twist: 0 }],
    [[PINNED, angular([0, 2], 0, 0.5), angular([1], -0.2, 0.2)], { type: 'cone', twist: 0.2 }],
    [[PINNED, angular([0, 2], 0, 0.5), angular([1], -0.1, 0.2)], { type: 'custom' }],
    [[PINNED, angular([0])], { type: 'custom' }],
    [
      [linear([0], 1, 1), linear([1, 2]), angular([1, 2])],
      { type: 'custom', limits: [{ kind: 'linear', axes: [0], min: 1 }, {}, {}] },
    ],
    [[linear([0, 1, 2], 0, 0, { stiffness: 5 }), angular([0, 1, 2])], { type: 'custom' }],
  ])('%j', async (limits, expected) => {
    const frame = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };
    expect(await jointOf({ limits })).toMatchObject({
      ...expected,
      other: { name: 'n1' },
      otherFrame: frame,
      collide: true,
    });
  });

  test('one with a drive is custom, and keeps its signs', async () => {
    const drives = [{ type: 'angular', mode: 'acceleration', axis: 2, velocityTarget: 1.5, damping: 4, maxForce: 9 }];
    expect(await jointOf({ limits: [PINNED, angular([0, 1])], drives })).toMatchObject({
      type: 'custom',
      drives: [{ kind: 'angular', mode: 'acceleration', axis: 2, velocity: 1.5, damping: 4, maxForce: 9 }],
    });
  });
});

test.each([
  [physical({ motion: { mass: -1 } }), /nodes\[0\].*motion\.mass: expected a number from 0 up/],
  [physical({ motion: { linearVelocity: [0, 'NaN', 0] } }), /nodes\[0\].*linearVelocity: expected 3 numbers/],
  [physical({ collider: { geometry: { shape: 4 } } }), /nodes\[0\].*geometry\.shape: refers to item 4 of a list of 1/],
  [physical({ collider: {} }), /nodes\[0\].*has no shape, mesh or node/],
  [physical({ joint: { connectedNode: 0, joint: 0 } }), /nodes\[0\].*joint\.joint: refers to item 0/],
  [{ extras: { cyclorama: { Body: { mass: 'heavy' } } } }, /node "part": Body\.mass: "heavy" is not valid/],
  [{ extras: { cyclorama: { Joint: { other: 9 } } } }, /nodes\[0\]\.extras\.cyclorama\.Joint\.other: refers to item 9/],
])('refuses %j', async (node, message) => {
  const error = await failure(opened([node]));
  expect([error.code, error.message]).toEqual(['file-malformed', expect.stringMatching(message)]);
});

test('too many filters are refused before they are compared', async () => {
  const collisionFilters = Array.from({ length: 5000 }, (_, i) => ({
    collisionSystems: [`${i}`],
    collideWithSystems: [],
  }));
  expect((await failure(opened([physical({})], { collisionFilters }))).code).toBe('file-limit');
});
