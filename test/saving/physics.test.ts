// Physics through world files, glTF and DotScene.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { box, Mesh, torus } from 'cyclorama';
import { Body, Collider, Gait, Joint, physics } from 'cyclorama/physics';
import { save } from 'cyclorama/saving';
import { describe, expect, test } from 'vitest';
import { PHYSICS_COMPONENTS } from '../../src/physics/components/index.ts';
import { folderWith, open, testEngine } from '../files/support.ts';
import { allOf, expectClose, validatorOf } from './kit.ts';
import { gltfErrors } from './outside.ts';
import { everyComponent, machines } from './physics-scenes.ts';

/** Numbers to the precision of text, nodes by name, and geometry by its box. */
function plain(value) {
  if (typeof value === 'number') return Number(value.toFixed(6)) + 0;
  if (value?.kind === 'geometry')
    return [
      ...Object.values(value.bounds).map((corner) => corner.map((at, axis) => plain(at + value.values.origin[axis]))),
      value.triangleCount,
    ];
  if (value?.alive) return value.name;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, plain);
  return value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]))
    : value;
}

const physicsOf = (world) =>
  allOf(world)
    .filter((node) => PHYSICS_COMPONENTS.some((type) => node.has(type)))
    .map((node) => ({
      name: node.name,
      matrix: plain(node.worldMatrix),
      properties: node.properties,
      ...Object.fromEntries(PHYSICS_COMPONENTS.map((type) => [type.schema.name, plain(node.get(type))])),
    }));

async function written(build, extension, options?) {
  const source = await testEngine();
  build(source.world);
  const path = join(folderWith({}), `a${extension}`);
  const { warnings } = await save(source.engine, path, options?.(source.world));
  return { ...source, path, lost: warnings.map(({ message }) => message) };
}

test('the sample has every component of physics but the one that needs clips', async () => {
  const { world } = await testEngine();
  everyComponent(world);
  expect(PHYSICS_COMPONENTS.filter((type) => world.query(type).length === 0)).toEqual([Gait]);
});

test.each(['.glb', '.scene'])('%s says that a gait is lost, where it could never find its clips', async (extension) => {
  const { path, lost } = await written((world) => world.spawn({ name: 'figure' }, Gait()), extension);
  expect(lost).toEqual([expect.stringContaining('cannot hold these components: Gait')]);
  expect((await open(path)).world.query(Gait)).toEqual([]);
});

test("properties that are named as the paper's do not turn into physics in a DotScene", async () => {
  const properties = { shape: 'box', mass: 2, body: false };
  const { path } = await written(
    (world) => world.spawn({ name: 'part', properties }, Mesh({ geometry: box() })),
    '.scene',
  );
  const { world, triangles } = await open(path);
  expect([triangles, physicsOf(world), world.find('part').properties]).toEqual([12, [], properties]);
});

describe.each(['.world.json', '.glb', '.gltf', '.scene'])('%s', (extension) => {
  test.each(Object.entries({ everyComponent, machines }))(
    'keeps every field, and adds no node: %s',
    async (_, build) => {
      const { world, path, lost } = await written(build, extension);
      const back = await open(path);
      expect([lost, back.warnings]).toEqual([[], []]);
      expect(physicsOf(back.world)).toEqual(physicsOf(world));
      expect(allOf(back.world)).toHaveLength(allOf(world).length + 1);
      if (extension === '.world.json') expect(validatorOf()(readFileSync(path, 'utf8'))).toEqual([]);
      if (extension.startsWith('.gl')) expect(await gltfErrors(path)).toEqual([]);
    },
  );
});

test('a chain of conversions loses nothing', async () => {
  const { world, path } = await written(everyComponent, '.world.json');
  let back = await open(path);
  for (const name of ['b.glb', 'c.scene', 'd.world.json', 'e.scene', 'f.glb', 'g.glb', 'h.zip']) {
    await save(back.engine, join(path, '..', name));
    back = await open(join(path, '..', name));
    expect(physicsOf(back.world), name).toEqual(physicsOf(world));
  }
});

test.each(['.glb', '.scene'])(
  'one node of a %s keeps its velocity in the world, and its joint holds to that',
  async (extension) => {
    const build = (world) => {
      const parent = world.spawn({ rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] });
      world.spawn(
        { name: 'ball', parent },
        Body({ velocity: [2, 0, 0] }),
        Collider({ radius: 1 }),
        Joint({ other: parent }),
      );
    };
    const { path, lost } = await written(build, extension, (world) => ({ node: world.find('ball') }));
    const ball = (await open(path)).root.find('ball');
    expectClose(ball.get(Body).velocity, [0, 2, 0]);
    expect([ball.get(Joint).other, lost]).toEqual([null, [expect.stringContaining('joint of "ball"')]]);
  },
);

test("a converted scene simulates as its source does, and so does a glTF without the engine's extras", async () => {
  const after = async (fill) => {
    const { engine, world } = await testEngine({ plugins: [physics()] });
    await fill(engine);
    await engine.ready();
    for (let frame = 0; frame < 60; frame++) engine.step(1 / 60);
    return world.query(Body).flatMap(({ name, worldPosition }) => (name === 'ground' ? [] : worldPosition));
  };
  const expected = await after(({ world }) => machines(world));
  // Free fall, and the end of the slider.
  expectClose([expected[1], expected[13]], [0.25, 2.3], 0.03);
  for (const extension of ['.world.json', '.glb', '.scene']) {
    const { path } = await written(machines, extension);
    expectClose(await after((engine) => engine.load(path)), expected, 1e-4);
  }
  const { path } = await written(machines, '.gltf');
  const json = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...json, nodes: json.nodes.map(({ extras, ...node }) => node) }));
  expectClose(await after((engine) => engine.load(path)), expected, 5e-3);
});

describe('what other readers find in a glTF', () => {
  async function jsonOf(build) {
    const json = JSON.parse(readFileSync((await written(build, '.gltf')).path, 'utf8'));
    const { KHR_implicit_shapes: { shapes } = {}, KHR_physics_rigid_bodies: lists } = json.extensions;
    return { ...json, ...lists, shapes, extended: json.nodes.map((node) => node.extensions?.KHR_physics_rigid_bodies) };
  }

  test('a plain body needs no extras', async () => {
    const { nodes, extended, shapes, physicsMaterials } = await jsonOf((world) =>
      world.spawn(
        { rotation: [0, 1, 0, 0] },
        Body({ mass: 3, velocity: [1, 0, 0] }),
        Collider({ shape: 'capsule', radius: 0.5, height: 3, friction: 0.2, frictionCombine: 'minimum' }),
      ),
    );
    expect([nodes.length, nodes[0].extras]).toEqual([1, undefined]);
    expect(extended[0]).toEqual({
      motion: { mass: 3, linearVelocity: [-1, 0, 0] },
      collider: { geometry: { shape: 0 }, physicsMaterial: 0 },
    });
    expect(shapes).toEqual([{ type: 'capsule', capsule: { height: 2, radiusBottom: 0.5, radiusTop: 0.5 } }]);
    expect(physicsMaterials).toEqual([
      { staticFriction: 0.2, dynamicFriction: 0.2, restitution: 0, frictionCombine: 'minimum' },
    ]);
  });

  test('sizes are fitted, and a body with no collider gets one for each mesh', async () => {
    const { nodes, extended, shapes } = await jsonOf((world) => {
      const parent = world.spawn({}, Body(), Mesh({ geometry: box(1, 2, 3) }));
      world.spawn({ parent, position: [0, 4, 0] }, Mesh({ geometry: torus() }));
    });
    expect(shapes).toEqual([{ type: 'box', box: { size: [1, 2, 3] } }]);
    const index = extended.findIndex((each) => each?.collider?.geometry.convexHull);
    const { mesh, node } = extended[index].collider.geometry;
    expect([nodes[index].translation, nodes[0].children.includes(index), nodes[node].mesh]).toEqual([
      [0, 4, 0],
      true,
      mesh,
    ]);
  });

  test("a hinge's range and motor change sign", async () => {
    const { physicsJoints } = await jsonOf((world) =>
      world.spawn({}, Body(), Joint({ type: 'hinge', min: -0.25, max: 1, motor: 'velocity', target: 2, maxForce: 5 })),
    );
    expect(physicsJoints[0].limits[2]).toEqual({ angularAxes: [1], min: -1, max: 0.25 });
    expect(physicsJoints[0].drives).toMatchObject([{ type: 'angular', axis: 1, velocityTarget: -2, maxForce: 5 }]);
  });
});
