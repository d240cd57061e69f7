import { expect, test } from 'vitest';
import { boundsOf, Light, Lod, raycast } from '../../src/index.ts';
import { GltfBuilder } from './gltf-builder.ts';
import { failure, open } from './support.ts';

const levelled = (...ids) => ({ extensions: { MSFT_lod: { ids } } });
const near = (values) => values.map((value) => expect.closeTo(value, 4));
/** Half the diagonal of the builder's triangle. */
const RADIUS = Math.hypot(2, 3) / 2;

/** The example of the extension's specification, with levels of 100, 10 and 1 copies of a triangle. */
function example(shares?) {
  const gltf = new GltfBuilder();
  gltf.json.extensionsUsed = gltf.json.extensionsRequired = ['MSFT_lod'];
  gltf.json.meshes = [100, 10, 1].map((count) => {
    const corners = Uint8Array.from({ length: count * 3 }, (_, i) => i % 3);
    return { primitives: [{ ...gltf.primitive, indices: gltf.accessor('SCALAR', corners) }] };
  });
  gltf.json.nodes = [
    { name: 'High_LOD', mesh: 0, ...levelled(1, 2), extras: { MSFT_screencoverage: shares } },
    { name: 'Medium_LOD', mesh: 1 },
    { name: 'Low_LOD', mesh: 2 },
  ];
  return gltf;
}

async function groupOf(gltf, options?) {
  const opened = await open(gltf.glb(), options);
  const [group] = opened.world.query(Lod);
  return { ...opened, group, lod: group.get(Lod) };
}

test('levels are the children of a Lod, and only the first is measured and picked', async () => {
  const { world, group, triangles, area, warnings } = await groupOf(example([0.5, 0.2, 0.01]));
  expect([group.parent.name, ...group.children.map(({ name }) => name)]).toEqual([
    'High_LOD',
    'finest',
    'Medium_LOD',
    'Low_LOD',
  ]);
  expect([triangles, area, warnings]).toEqual([100, 300, []]);
  expect(raycast(world, [0.5, 0.5, 5], [0, 0, -1]).node).toBe(group.children[0]);
});

test('at each distance, the sphere round the mesh fills the stated share of the screen', async () => {
  const { lod } = await groupOf(example([0.5, 0.2, 0.01]));
  const focalPixels = 540 / Math.tan(Math.PI / 6);
  const shares = lod.distances.map((distance) => (Math.PI * ((RADIUS / distance) * focalPixels) ** 2) / (1920 * 1080));
  expect(shares).toEqual(near([0.5, 0.2, 0.01]));
});

test.each([
  [[0.5, 0.2, 0], 2],
  [[0.5, 0.2], 2],
  [[0.5, 0, 0.1], 1],
  [[0.5, 0.2, 0.1, 0.05], 3],
])('the shares %j give %i distances', async (shares, count) => {
  expect((await groupOf(example(shares))).lod.distances).toHaveLength(count);
});

test.each([[undefined], ['half'], [[0.5]], [[0.5, -1, 0]]])('with the shares %j, triangles decide', async (shares) => {
  const { lod, warnings } = await groupOf(example(shares));
  // Ten equilateral triangles with edges of 8 errors have the sphere's area.
  expect(((10 * Math.sqrt(3)) / 4) * (8 * lod.errors[0]) ** 2).toBeCloseTo(4 * Math.PI * RADIUS ** 2);
  expect(lod.errors[1] / lod.errors[0]).toBeCloseTo(Math.sqrt(10));
  expect(warnings).toEqual(shares ? [expect.stringContaining('nodes[0]: MSFT_screencoverage is ignored')] : []);
});

test('each level keeps its own transform under the same parent, and the group is in their middle', async () => {
  const gltf = example([0.5, 0.2, 0.01]);
  Object.assign(gltf.json.nodes[0], { translation: [10, 0, 0], scale: [2, 2, 2] });
  Object.assign(gltf.json.nodes[1], { translation: [10, 0, 0], scale: [2, 2, 2] });
  Object.assign(gltf.json.nodes[2], { translation: [11, 0, 0] });
  gltf.json.scenes[0].nodes = [gltf.json.nodes.push({ translation: [0, 0, 7], children: [0] }) - 1];
  const { group } = await groupOf(gltf);
  const boxes = group.children.map(boundsOf).map(({ min, max }) => [...min, ...max]);
  expect(boxes).toEqual([near([10, 0, 7, 14, 6, 7]), near([10, 0, 7, 14, 6, 7]), near([11, 0, 7, 13, 3, 7])]);
  expect([...group.position]).toEqual([1, 1.5, 0]);
});

test.each([
  ['in the scene', ({ json }) => json.scenes[0].nodes.push(1, 2)],
  ['in a file with no scene', ({ json }) => delete json.scenes],
  ['as children of the finest', ({ json }) => Object.assign(json.nodes[0], { children: [1, 2] })],
])('levels that are also listed %s appear once', async (_, change) => {
  const gltf = example();
  change(gltf);
  const { meshes, triangles } = await groupOf(gltf);
  expect([meshes.length, triangles]).toEqual([3, 100]);
});

test('levels may be shared, have children, and do not repeat a light', async () => {
  const gltf = example();
  const lamp = { extensions: { KHR_lights_punctual: { light: 0 } } };
  gltf.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'point' }] } };
  gltf.json.nodes.push({ mesh: 0, ...levelled(2) }, { mesh: 1, ...lamp }, { mesh: 2, ...lamp });
  gltf.json.nodes[0].children = [4];
  gltf.json.nodes[1].children = [5];
  gltf.json.scenes[0].nodes.push(3);
  const { world, meshes, triangles } = await groupOf(gltf);
  expect([world.query(Lod).length, world.query(Light).length, meshes.length, triangles]).toEqual([2, 1, 7, 210]);
});

test.each([
  ['nodes[0].extensions.MSFT_lod.ids[1]: refers to item 9 of a list of 3', 0, levelled(1, 9)],
  ['nodes[0].extensions.MSFT_lod.ids[0]: expected an index', 0, levelled('one')],
  ['nodes[0].extensions.MSFT_lod.ids: expected an array', 0, { extensions: { MSFT_lod: { ids: 1 } } }],
  ['nodes[0].extensions.MSFT_lod: its levels or ancestors form a cycle', 0, levelled(0)],
  ['nodes[0].extensions.MSFT_lod: its levels or ancestors form a cycle', 2, levelled(0)],
  ['nodes[0].extensions.MSFT_lod: its levels or ancestors form a cycle', 1, { children: [0] }],
])('refuses: %s', async (message, node, change) => {
  const gltf = example();
  Object.assign(gltf.json.nodes[node], change);
  expect((await failure(open(gltf.glb()))).message).toContain(message);
});
