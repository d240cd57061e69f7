import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { Curve } from '../../src/animation/curve.ts';
import { deformPositions } from '../../src/geometry/deform.ts';
import {
  boundsOf,
  box,
  clip,
  Look,
  Mesh,
  Morph,
  measure,
  play,
  posedPositions,
  querySphere,
  raycast,
  stop,
} from '../../src/index.ts';
import { Slots } from '../../src/visibility/slots.ts';
import { randomOf } from '../visibility/kit.ts';
import { aboutZ, bend, near, spawnArm, started, stripOf } from './kit.ts';

/** Where the renderer's palette and weights put a mesh's vertices in the world. */
function drawnPositions(mesh, tolerance = 0) {
  const body = Slots.of(mesh.world).bodies.get(mesh.index);
  const points = deformPositions(mesh.get(Mesh).geometry.values, body.palette(tolerance).rows, body.weightsNow());
  const m = mesh.worldMatrix;
  return points.map((_, i) => {
    const [at, axis] = [i - (i % 3), i % 3];
    return m[axis] * points[at] + m[axis + 4] * points[at + 1] + m[axis + 8] * points[at + 2] + m[axis + 12];
  });
}

const largestGap = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

describe('a bent arm', () => {
  async function bent() {
    const scene = await started();
    const arm = spawnArm(scene.world, undefined, { position: [1e7, 0, 0] });
    play(arm.root, bend, { loop: false });
    scene.engine.step(1);
    return { ...scene, ...arm };
  }

  test('is measured, picked and found where it is', async () => {
    const { world, mesh } = await bent();
    const bounds = { min: near([1e7 - 1, 0, 0]), max: near([1e7 + 0.2, 1.2, 0]) };
    expect(measure(world).bounds).toEqual(bounds);
    expect(boundsOf(world)).toEqual({ min: near([1e7 - 1, 0, 0]), max: near([1e7 + 0.2, 1.2, 0], 0) });
    const hits = [
      [-0.8, 1],
      [0, 1.8],
    ].map(([x, y]) => raycast(world, [1e7 + x, y, 5], [0, 0, -1])?.node);
    expect(hits).toEqual([mesh, undefined]);
    expect(
      [
        [-0.9, 1],
        [0, 1.9],
      ].map(([x, y]) => querySphere(world, [1e7 + x, y, 0], 0.1)),
    ).toEqual([[mesh], []]);
  });

  test('carries what is attached to a bone, though nothing reads it', async () => {
    const { world, engine, root, joints } = await bent();
    raycast(world, [0, 0, 0], [0, 0, 1]);
    const torch = world.spawn({ parent: joints[1], position: [0, 2, 0] }, Mesh({ geometry: box(0.1, 0.1, 0.1) }));
    play(root, bend, { loop: false });
    engine.step(0.5);
    expect(raycast(world, [1e7 - Math.SQRT2, 1 + Math.SQRT2, 5], [0, 0, -1])?.node).toBe(torch);
  });

  test('takes a write to a joint on top of the clip, for one frame', async () => {
    const { world, engine, joints, mesh } = await bent();
    const turn = engine.on('late', () => joints[1].rotateZ(Math.PI / 2));
    for (const _ of [0, 1, 2]) engine.step(0.1);
    Slots.of(world).update();
    expect([...drawnPositions(mesh).slice(-3)]).toEqual(near([1e7 - 0.2, 0, 0]));
    turn();
    engine.step(0.1);
    expect(joints[1].rotation).toEqual(near(aboutZ(Math.PI / 2)));
  });
});

test('characters that nothing draws or reads are never posed, and far ones share their poses', async () => {
  const { world, engine } = await started();
  const strip = stripOf(2);
  const arms = Array.from({ length: 100 }, () => spawnArm(world, strip));
  for (const [i, { root }] of arms.entries()) play(root, bend, { time: i / 100 });
  const slots = Slots.of(world);
  slots.update();
  slots.update();
  const sample = vi.spyOn(Curve.prototype, 'sample');
  engine.step(0.1);
  slots.update();
  expect([sample.mock.calls.length, slots.placedCount]).toEqual([0, 0]);
  const palettes = new Set(arms.map(({ mesh }) => slots.bodies.get(mesh.index).palette(1)));
  expect([palettes.size, sample.mock.calls.length]).toEqual([9, 9]);
  sample.mockRestore();
});

test('through any edits, what is drawn is the true pose, inside its box, and within the tolerance asked for', async () => {
  const strip = stripOf(4);
  const property = fc.asyncProperty(fc.integer(), async (seed) => {
    const { between, triple, turn, pick } = randomOf(seed);
    const { world, engine } = await started();
    const slots = Slots.of(world);
    const arms = [0, 1, 2].map(() => spawnArm(world, strip, { position: triple(-5, 5), rotation: turn(), scale: 2 }));
    const values = {
      position: () => triple(-1, 1),
      // A blend of rotations that are half a turn apart jumps, and no tolerance holds across a jump.
      rotation: () => [...triple(-0.4, 0.4), 1],
      scale: () => triple(0.6, 1.4),
      weights: () => [between(-1, 1)],
    };
    const channel = (node, property) => {
      const interpolation = property === 'rotation' ? 'linear' : pick(['linear', 'cubic']);
      const keys = Array.from({ length: interpolation === 'cubic' ? 9 : 3 }, values[property]);
      // It ends as it starts, so that looping makes no jump.
      keys[keys.length - (keys.length > 3 ? 2 : 1)] = keys[keys.length > 3 ? 1 : 0];
      return { node, property, interpolation, times: [0, 4, 10], values: keys.flat() };
    };
    const anyChannel = () =>
      channel(pick(['', 'b0', 'b1', 'b2', 'b3', 'b3']), pick(['position', 'rotation', 'rotation', 'scale']));
    const clips = [0, 1, 2].map(() =>
      clip({ channels: [anyChannel(), anyChannel(), anyChannel(), channel('skin', 'weights')] }),
    );
    const edits = [
      ({ root }) => play(root, pick(clips)),
      ({ root }) => play(root, pick(clips), { fade: 1, speed: between(-2, 2) }),
      ({ root }) =>
        play(root, pick(clips), { layer: 1, weight: between(0, 1), additive: pick([true, false]), mask: ['b1'] }),
      ({ joints }) => play(joints[2], pick(clips)),
      ({ root }) => stop(root, { fade: pick([0, 1]) }),
      ({ root }) => root.setPosition(...triple(-5, 5)),
      ({ root }) => root.add(Look({ opacity: between(0.5, 1) })),
      ({ joints }) => pick(joints).rotateX(1),
      ({ joints }) => world.transaction(() => pick(joints).setScale(1.2)),
      ({ joints }) => world.transaction(() => joints[2].destroy()).revert(),
      ({ joints }) => joints[3].setParent(pick([joints[1], joints[2], null])),
      ({ mesh }) => mesh.setPosition(...triple(-1, 1)),
      ({ mesh }) => mesh.set(Morph, { weights: [between(0, 2)] }),
      ({ mesh }) => mesh.setParent(pick(arms).root),
      () => {},
    ];
    for (let round = 0; round < 25; round++) {
      pick(round < 4 ? edits.slice(0, 2) : edits)(pick(arms));
      engine.step(pick([0, 0.3, 2]));
      slots.update();
      const seen = arms.map(({ mesh }) => [drawnPositions(mesh), drawnPositions(mesh, 0.3)]);
      for (const [i, { mesh }] of arms.entries()) {
        const truth = posedPositions(mesh);
        const box = slots.boxes.data.slice(mesh.index * 8, mesh.index * 8 + 8);
        expect(largestGap(seen[i][0], truth)).toBeLessThan(1e-3);
        expect(largestGap(seen[i][1], truth)).toBeLessThan((0.3 * box[3]) / slots.bodies.get(mesh.index).stretch);
        expect(truth.every((value, k) => value > box[k % 3] - 1e-3 && value < box[4 + (k % 3)] + 1e-3)).toBe(true);
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
