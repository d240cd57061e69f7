import { expect, test } from 'vitest';
import { md2 } from './old-formats-builder.ts';
import { near, openPosable } from './posing.ts';
import { folderWith, png } from './support.ts';

const FRAMES = { run001: 0, run002: 4, pain101: 10, pain102: 12, pain201: 20, death1: 30, death2: 40 };

test('frames become actions at ten a second, which lead back to their start unless they end in death', async () => {
  const { model, seek, vertices, warnings } = await openPosable(md2(FRAMES));
  const actions = model.animations.map(({ name, duration }) => `${name} ${duration}`);
  expect([actions, warnings]).toEqual([['run 0.2', 'pain1 0.2', 'pain2 0.1', 'death 0.1'], []]);
  for (const [action, time, height] of [
    ['run', 0.025, 1],
    ['run', 0.15, 2],
    ['pain1', 0.05, 11],
    ['death', 5, 40],
  ]) {
    seek(time, action);
    expect(vertices()).toEqual(near([1, height, 0, 0, height, -1, 0, height, 0], 4));
  }
});

test('its clockwise triangles face outwards, and its texels count from the top', async () => {
  const { normals, uvs } = (await openPosable(md2(FRAMES))).meshes[0].geometry;
  expect([...normals.subarray(0, 3)]).toEqual(near([0, 0, 1]));
  expect([...uvs]).toEqual([0.5, 0, 0, 0.25, 0, 0]);
});

test.each([
  ['as it is named', 'models/ogre/hide.pcx', 'hide.pcx'],
  ['in another format', 'models/ogre/hide.pcx', 'hide.png'],
  ["by the model's own name", '', 'ogre.png'],
])('the skin is found %s', async (_, named, file) => {
  const folder = folderWith({ 'ogre.md2': md2(FRAMES, named), [file]: png([1, 2, 3]) });
  const { meshes, warnings } = await openPosable(`${folder}/ogre.md2`);
  expect([[...meshes[0].material.colorMap.texture.values.bytes], warnings]).toEqual([[...png([1, 2, 3])], []]);
});
