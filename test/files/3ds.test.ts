import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Camera } from '../../src/index.ts';
import {
  chunk,
  file3ds,
  floats,
  longs,
  mesh3ds,
  node3ds,
  ROTOR_3DS,
  shorts,
  track,
  zeroEnded,
} from './old-formats-builder.ts';
import { near, openPosable } from './posing.ts';
import { failure, folderWith, parse, png } from './support.ts';

const TRIANGLE = [1, 2, 3, 2, 2, 3, 1, 3, 3];

test('keys turn a part about its pivot, more than once round, under a moving parent', async () => {
  const { seek, vertices, part, model } = await openPosable(ROTOR_3DS);
  expect([part('blade').parent.name, model.animations[0].duration]).toEqual(['hub', 3]);
  for (const time of [0, 0.5, 1.25, 2.5]) {
    seek(time);
    const angle = time * Math.PI;
    expect(vertices().slice(0, 3)).toEqual(near([Math.cos(angle), time * 2, -Math.sin(angle)], 3));
  }
});

test('a still mesh stays as written, whatever its node says, but instances follow theirs', async () => {
  const at = (x) => node3ds('leaf', -1, track(0xb020, [0, x, 0, 0]));
  const leaf = mesh3ds('leaf', { vertices: TRIANGLE });
  const single = await openPosable(file3ds([leaf], [at(10)]));
  expect(single.vertices().slice(0, 3)).toEqual(near([1, 3, -2]));
  const pair = await openPosable(file3ds([leaf], [at(10), at(20)]));
  expect([pair.bounds.min[0], pair.bounds.max[0], pair.model.geometries.length]).toEqual([11, 22, 1]);
});

test.each([
  [[1, 3], 4],
  [[1, 2], 6],
  [[0, 0], 6],
])('faces of the smoothing groups %j have %d vertices', async (groups, count) => {
  const faces = [
    [0, 1, 2],
    [2, 1, 3],
  ];
  const roof = mesh3ds('roof', {
    vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1],
    faces,
    ofFaces: [chunk(0x4150, longs(groups))],
  });
  expect((await parse('a.3ds', file3ds([roof]))).geometries[0].positions).toHaveLength(count * 3);
});

test('a material keeps its colour, gloss, transparency and tiled map', async () => {
  const percent = (id, value) => chunk(id, chunk(0x0030, shorts(value)));
  const material = (name, ...parts) => chunk(0xafff, chunk(0xa000, zeroEnded(name)), ...parts);
  const bytes = file3ds([
    material('grün', chunk(0xa020, chunk(0x0011, Buffer.of(0, 128, 255))), percent(0xa040, 10), percent(0xa050, 25)),
    material('oak', chunk(0xa200, chunk(0xa300, zeroEnded('OAK.PNG')), chunk(0xa354, floats(3)))),
    ...['grün', 'oak'].map((name) =>
      mesh3ds(name, { vertices: TRIANGLE, ofFaces: [chunk(0x4130, zeroEnded(name), shorts(1, 0))] }),
    ),
  ]);
  const { meshes } = await openPosable(`${folderWith({ 'a.3DS': bytes, 'oak.png': png([1, 2, 3]) })}/a.3DS`);
  const roughness = expect.closeTo(0.5 ** 0.25);
  expect(meshes[0].material).toMatchObject({ name: 'grün', color: near([0, 0.216, 1], 3), opacity: 0.75, roughness });
  expect(meshes[1].material.colorMap).toMatchObject({ scale: [3, 1], offset: [-1, 0] });
});

test('names are Windows-1252, where it differs from Latin-1 too', async () => {
  const { nodes } = await parse('a.3ds', file3ds([mesh3ds('\x8cuvre \x80', { vertices: TRIANGLE })]));
  expect(nodes[0].name).toBe('Œuvre €');
});

test('a camera follows its moving target', async () => {
  const fitting = (id, ...parts) => chunk(id, chunk(0xb010, zeroEnded('eye'), shorts(0, 0, -1)), ...parts);
  const camera = chunk(0x4000, zeroEnded('eye'), chunk(0x4700, floats(0, 0, 1, 5, 0, 1, 0, 50)));
  const nodes = [fitting(0xb003), fitting(0xb004, track(0xb020, [0, 5, 0, 1], [30, 0, 5, 1]))];
  const { world, seek } = await openPosable(file3ds([camera], nodes));
  const [eye] = world.query(Camera);
  seek(0.5);
  const forward = new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...eye.worldRotation));
  expect([...eye.worldPosition, ...forward]).toEqual(near([0, 1, 0, Math.SQRT1_2, 0, -Math.SQRT1_2], 3));
});

test('nodes whose parents form a circle are refused', async () => {
  const error = await failure(parse('a.3ds', file3ds([], [node3ds('a', 1), node3ds('b', 0)])));
  expect(error.message).toBe('a.3ds: node "a": its parents form a circle. Export it again.');
});
