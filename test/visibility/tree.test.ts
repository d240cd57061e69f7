import fc from 'fast-check';
import { Plane, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { box } from '../../src/geometry/primitives.ts';
import { BRANCH, BRANCH_BYTES, BRANCH_CHILDREN } from '../../src/kernels/layout.ts';
import { InSector, Mesh, Sector } from '../../src/scene/components.ts';
import { sectorOf } from '../../src/scene/sectors.ts';
import { SlotFlag } from '../../src/visibility/slots.ts';
import { seeded } from '../core/checks.ts';
import { culledWorld, randomOf } from './kit.ts';

const cube = Mesh({ geometry: box(2, 2, 2) });
const sorted = (nodes) => nodes.map(({ index }) => index).sort((a, b) => a - b);

test('walks equal brute force as thousands of nodes come, go, drift, jump and change sector', () => {
  const property = fc.property(fc.nat(), (seed) => {
    const { between, triple, pick } = randomOf(seed);
    const { world, slots } = culledWorld();
    const sectors = [null, null, null, world.spawn({}, Sector()), world.spawn({}, Sector())];
    const edits = [
      () => world.spawn({ parent: pick(sectors), position: triple(-100, 100) }, cube),
      () => world.spawn({ position: [7, 7, 7] }, cube),
      (node) => node?.destroy(),
      (node) => node?.setPosition(...triple(-100, 100)),
      (node) => node?.setPosition(...node.position.map((at) => at + between(-2, 2))),
      (node) => node?.set(InSector, { sector: pick(sectors) }),
      (node) => node && Object.assign(node, { visible: !node.visible }),
    ];
    for (let round = 0; round < 14; round++) {
      const [edit, nodes] = [round < 2 ? edits[0] : pick(edits), world.query(Mesh)];
      for (let left = pick([1, 20, 200, 1500]); left > 0; left--) edit([pick(nodes)].find((node) => node?.alive));
      slots.update(pick([slots.origin, slots.origin, triple(-50, 50)]));
      const sector = pick(sectors);
      const inSector = world.query(Mesh).filter((node) => node.visible && sectorOf(node) === sector);
      const planes = [0, 1, 2].map(() => new Plane(new Vector3(...triple(-1, 1)).normalize(), between(0, 60)));
      const reaches = (node, slack) =>
        planes.every((side) => {
          const reach = [...side.normal].reduce((sum, part) => sum + Math.abs(part), slack);
          return side.distanceToPoint(new Vector3(...node.position).sub(new Vector3(...slots.origin))) >= -reach;
        });
      const count = slots.cull(planes, SlotFlag.Queried, sector);
      const found = [...slots.visible.data.subarray(0, count)];
      const grazing = new Set(sorted(inSector.filter((node) => reaches(node, 1e-3) && !reaches(node, 0))));
      expect(found.filter((slot) => !grazing.has(slot))).toEqual(sorted(inSector.filter((node) => reaches(node, 0))));
    }
  });
  fc.assert(property, seeded(25));
});

/** The mean over the leaves of their three sides, summed. */
function leafGirth(slots): number {
  const words = slots.index.branches.data;
  const floats = new Float32Array(words.buffer, words.byteOffset);
  const girths = (branch) => {
    const [at, bytes] = [branch * BRANCH, words[branch * BRANCH + BRANCH_BYTES]];
    if (((bytes >> 8) & 255) === 0)
      return [0, 1, 2].reduce((sum, axis) => sum + floats[at + 4 + axis] - floats[at + axis], 0);
    return [...words.subarray(at + BRANCH_CHILDREN, at + BRANCH_CHILDREN + (bytes & 255))].flatMap(girths);
  };
  const all = girths(slots.index.rootOf(null));
  return all.reduce((sum, girth) => sum + girth) / all.length;
}

test('the tree stays about as tight as a new one while everything in it wanders', () => {
  const { triple } = randomOf(1);
  const { world, slots } = culledWorld();
  const walkers = Array.from({ length: 3000 }, () => [
    world.spawn({ position: triple(-100, 100) }, cube),
    triple(-1, 1),
  ]);
  slots.update();
  const [fresh, rows] = [leafGirth(slots), slots.index.branchCount];
  for (let frame = 0; frame < 200; frame++) {
    for (const [node, step] of walkers)
      node.setPosition(...node.position.map((at, axis) => ((at + step[axis] + 300) % 200) - 100));
    slots.update();
  }
  expect(leafGirth(slots)).toBeLessThan(fresh * 2);
  expect(slots.index.branchCount).toBeLessThan(rows * 3);
});
