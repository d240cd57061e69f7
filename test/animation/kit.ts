import { expect, onTestFinished } from 'vitest';
import { bindPose, clip, createEngine, geometry, Mesh, Morph, Skin } from '../../src/index.ts';

export const near = (values, digits = 6) => Array.from(values, (value: number) => expect.closeTo(value, digits));
export const aboutZ = (angle: number) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

/** An engine whose warnings are kept for the test to read. */
export async function started() {
  const engine = await createEngine();
  engine.reporter.listen(() => {});
  onTestFinished(() => engine.dispose());
  return { engine, world: engine.world, warnings: () => engine.reporter.reports.map(({ message }) => message) };
}

/** Moves a node along X from `from` to `to` in a second. */
export function slide(from: number, to: number, more = {}, node = '') {
  return clip({ channels: [{ node, times: [0, 1], values: [from, 0, 0, to, 0, 0] }], ...more });
}

/** A strip of triangles up the Y axis, with a joint at each metre. */
export function stripOf(bones: number) {
  const rows = Array.from({ length: bones * 4 + 1 }, (_, row) => row / 4);
  const vertices = rows.flatMap((y) => [-0.2, 0.2].map((x) => ({ x, y, joint: Math.min(Math.floor(y), bones - 1) })));
  const share = ({ y, joint }) => (joint > 0 && y === joint ? 0.5 : 1);
  return {
    geometry: geometry({
      positions: vertices.flatMap(({ x, y }) => [x, y, 0]),
      indices: rows.slice(1).flatMap((_, row) => [0, 1, 2, 2, 1, 3].map((corner) => row * 2 + corner)),
      joints: vertices.flatMap(({ joint }) => [joint, Math.max(joint - 1, 0), 0, 0]),
      weights: vertices.flatMap((vertex) => [share(vertex), 1 - share(vertex), 0, 0]),
      morphs: [{ name: 'wide', positions: vertices.flatMap(({ x }) => [x * 3, 0, 0]) }],
    }),
    bindPose: bindPose({
      inverseBinds: Array.from({ length: bones }, (_, y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1]).flat(),
    }),
  };
}

/** `root` holds `skin`, and the chain `b0/b1/…`. */
export function spawnArm(world, strip = stripOf(2), place = {}) {
  const root = world.spawn({ name: 'arm', ...place });
  const joints = [];
  for (let i = 0; i * 16 < strip.bindPose.values.inverseBinds.length; i++)
    joints.push(world.spawn({ name: `b${i}`, parent: joints.at(-1) ?? root, position: [0, Math.min(i, 1), 0] }));
  const parts = [Mesh({ geometry: strip.geometry }), Skin({ joints, bindPose: strip.bindPose }), Morph()];
  return { root, joints, mesh: world.spawn({ name: 'skin', parent: root }, ...parts) };
}

/** Bends the second joint by a quarter turn in a second. */
export const bend = clip({
  name: 'bend',
  channels: [{ node: 'b0/b1', property: 'rotation', times: [0, 1], values: [...aboutZ(0), ...aboutZ(Math.PI / 2)] }],
});
