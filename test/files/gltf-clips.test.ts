import { expect, test } from 'vitest';
import { Camera, clipsOf, Light, Mesh, measure, play, posedWeights } from '../../src/index.ts';
import { aboutZ, near } from '../animation/kit.ts';
import { GltfBuilder } from './gltf-builder.ts';
import { open } from './support.ts';

/** Each channel is a target, the type of its values, and those at 0 and 2 seconds. */
function animate(gltf: GltfBuilder, channels, sampler = {}) {
  const input = gltf.accessor('SCALAR', [0, 2]);
  gltf.json.animations = [
    {
      samplers: channels.map(([, type, values, more]) => ({
        input,
        output: gltf.accessor(type, values, more),
        ...sampler,
      })),
      channels: channels.map(([target], index) => ({
        sampler: index,
        target:
          typeof target === 'string'
            ? { path: 'pointer', extensions: { KHR_animation_pointer: { pointer: target } } }
            : target,
      })),
    },
  ];
  return gltf.glb();
}

async function halfway(file, options?) {
  const opened = await open(file, options);
  play(opened.root);
  opened.engine.step(1);
  return opened;
}

test('quantised rotations and morph weights play, and morphs keep their names', async () => {
  const gltf = new GltfBuilder();
  gltf.primitive.targets = [{}, { POSITION: gltf.accessor('VEC3', [0, 0, 0, 4, 0, 0, 0, 0, 0]) }];
  gltf.json.meshes[0].extras = { targetNames: ['nothing', 'long'] };
  const { root, meshes } = await halfway(
    animate(gltf, [
      [{ node: 0, path: 'rotation' }, 'VEC4', Int16Array.of(0, 0, 0, 32767, 0, 0, 32767, 0), { normalized: true }],
      [{ node: 0, path: 'weights' }, 'SCALAR', [0, 0, 1, 1]],
    ]),
  );
  expect(meshes[0].geometry.morphs.map(({ name }) => name)).toEqual(['nothing', 'long']);
  expect(posedWeights(meshes[0].node)).toEqual([0.5, 0.5]);
  expect(meshes[0].node.rotation).toEqual(near(aboutZ(Math.PI / 2)));
  expect(measure(root).bounds).toEqual({ min: near([-3, 0, 0]), max: near([0, 4, 0]) });
});

test('a clip follows the units and up axis that its model was loaded with', async () => {
  const file = animate(new GltfBuilder(), [[{ node: 0, path: 'translation' }, 'VEC3', [0, 0, 0, 0, 0, 200]]]);
  const { meshes } = await halfway(file, { units: 'cm', up: 'z' });
  expect(meshes[0].node.worldPosition).toEqual(near([0, 1, 0]));
});

test('pointers reach materials, lights, cameras and visibility, and others are named', async () => {
  const gltf = new GltfBuilder();
  gltf.primitive.material = 0;
  Object.assign(gltf.json, {
    materials: [{}],
    cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }],
    extensions: { KHR_lights_punctual: { lights: [{ type: 'point' }] } },
  });
  Object.assign(gltf.json.nodes[0], { camera: 0, extensions: { KHR_lights_punctual: { light: 0 } } });
  const { meshes, warnings } = await halfway(
    animate(gltf, [
      ['/materials/0/pbrMetallicRoughness/baseColorFactor', 'VEC4', [0, 0, 0, 1, 1, 0.5, 0, 0]],
      ['/extensions/KHR_lights_punctual/lights/0/intensity', 'SCALAR', [0, 10]],
      ['/cameras/0/perspective/yfov', 'SCALAR', [Math.PI / 6, Math.PI / 2]],
      ['/nodes/0/extensions/KHR_node_visibility/visible', 'SCALAR', [0, 0]],
      ['/scenes/0/name', 'SCALAR', [0, 1]],
    ]),
  );
  const [{ node }] = meshes;
  const { color, opacity } = node.get(Mesh).material.values;
  expect([...color, opacity, node.get(Light).intensity, node.get(Camera).fov]).toEqual(
    near([0.5, 0.25, 0, 0.5, 5, 60], 4),
  );
  expect(node.visible).toBe(false);
  expect(warnings).toEqual([expect.stringContaining('"/scenes/0/name" cannot be animated')]);
});

test.each([
  ['do not fit', [0, 0, 0], {}],
  ['do not fit', [0, 0, 0, 1, 1, 1], { interpolation: 'CUBICSPLINE' }],
  ['not finite', [0, 0, 0, Number.NaN, 1, 1], {}],
])('a channel whose numbers %s is left out by name, and the model opens', async (problem, values, sampler) => {
  const { root, warnings } = await open(
    animate(new GltfBuilder(), [[{ node: 0, path: 'scale' }, 'VEC3', values]], sampler),
  );
  expect(warnings).toEqual([expect.stringMatching(new RegExp(`samplers\\[0\\].*${problem}`))]);
  expect(clipsOf(root)[0].values).toMatchObject({ duration: 2, channels: [] });
});
