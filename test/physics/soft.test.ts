import { Mesh, plane, sphere } from 'cyclorama';
import { Character, ForceField, SoftBody } from 'cyclorama/physics';
import { Box3, Matrix4, Vector3 } from 'cyclorama/three';
import { expect, test } from 'vitest';
import { G, near, stage } from './kit.ts';

function drawnPoints(node) {
  const { positions } = node.drawn(Mesh).geometry.values;
  const matrix = new Matrix4().fromArray(node.drawnMatrix);
  return Array.from({ length: positions.length / 3 }, (_, i) =>
    new Vector3().fromArray(positions, i * 3).applyMatrix4(matrix),
  );
}
const drawnBox = (node) => new Box3().setFromPoints(drawnPoints(node));
const sheet = () => Mesh({ geometry: plane(2, 2, { segments: 16 }) });
const northEdge = { min: [-1, 0, -1], max: [1, 0, -1] };

test('cloth hangs its own length from its pins, follows them, and leaves the Mesh at rest', async () => {
  const { world, run } = await stage();
  const mesh = sheet();
  const cloth = world.spawn({ position: [0, 5, 0] }, mesh, SoftBody({ pins: [northEdge], damping: 2 }));
  run(6);
  near([...drawnBox(cloth).min, ...drawnBox(cloth).max], [-1, 3, -1, 1, 5, -1], 0.06);
  run(1, (step) => cloth.setPosition((step + 1) / 20, 5, 0));
  run(6);
  near([...drawnBox(cloth).min, ...drawnBox(cloth).max], [2, 3, -1, 4, 5, -1], 0.08);
  expect(cloth.get(Mesh)).toBe(mesh.values);
  cloth.remove(SoftBody);
  run(0.1);
  expect(cloth.drawn(Mesh)).toBe(mesh.values);
});

test('loose cloth falls at g, takes its node along, and drapes over a ball', async () => {
  const { world, run, floor, ball } = await stage();
  floor();
  ball([0, 1, 0], { type: 'static' }, { radius: 0.5, friction: 1 });
  const cloth = world.spawn({ position: [0, 3, 0] }, sheet(), SoftBody({ damping: 0, friction: 1 }));
  run(0.5);
  near(cloth.position[1], 3 - G / 8, 0.02);
  run(3);
  near(drawnBox(cloth).max.y, 1.52, 0.02);
  expect(drawnBox(cloth).min.y).toBeLessThan(0.8);
  expect(Math.min(...drawnPoints(cloth).map((point) => point.distanceTo(new Vector3(0, 1, 0))))).toBeGreaterThan(0.5);
});

test('a hammock holds a ball, and a wind lifts a flag', async () => {
  const { world, run, ball } = await stage();
  world.spawn(
    { position: [0, 2, 0] },
    sheet(),
    SoftBody({ mass: 3, pins: [northEdge, { min: [-1, 0, 1], max: [1, 0, 1] }] }),
  );
  const load = ball([0, 2.4, 0], { mass: 2 }, { radius: 0.3 });
  const flag = world.spawn({ position: [10, 5, 0] }, sheet(), SoftBody({ mass: 0.4, pins: [northEdge] }));
  world.spawn({ position: [10, 5, 0] }, ForceField({ mode: 'wind', strength: 12, radius: 5, gusts: 0.3 }));
  run(4);
  near(load.position[1], 2.2, 0.15);
  expect(drawnBox(flag).min.z).toBeLessThan(-2.5);
});

test('a character brushes a curtain aside, and it falls back', async () => {
  const { world, run, floor } = await stage();
  floor();
  const curtain = world.spawn({ position: [0, 2.3, 1] }, sheet(), SoftBody({ pins: [northEdge], damping: 1 }));
  run(6);
  const me = world.spawn({ position: [0, 0, 2] }, Character({ move: [0, 0, -1] }));
  let farthest = 0;
  run(6, () => (farthest = Math.min(farthest, drawnBox(curtain).min.z)));
  near(me.position, [0, 0, -4], 0.03);
  expect(farthest).toBeLessThan(-0.6);
  run(4);
  near(drawnBox(curtain).min.y, 0.3, 0.1);
});

test('a solid squashes as it lands, and keeps most of its height', async () => {
  const { world, run, floor, sim } = await stage();
  floor();
  const jelly = world.spawn(
    { position: [0, 2, 0] },
    Mesh({ geometry: sphere(0.5, { segments: 16 }) }),
    SoftBody({ type: 'solid', mass: 5 }),
  );
  let least = Infinity;
  run(5, () => (least = Math.min(least, drawnBox(jelly).getSize(new Vector3()).y)));
  const { min, max } = drawnBox(jelly);
  near([min.y, max.y], [0.02, 0.97], 0.1);
  expect(least).toBeLessThan(max.y - 0.1);
  sim.applyImpulse(jelly, [0, 20, 0]);
  near(sim.velocity(jelly)[1], 4, 0.3);
});
