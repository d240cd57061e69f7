// One node writes its pose to a key, and another's follows that key. A worker could be at either end: see docs/pool.md.
import { box, type Engine, Mesh, material } from 'cyclorama';
import { Pool, PoolBinding, pool } from 'cyclorama/pool';

export const plugins = [pool()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const crate = (color: string) => Mesh({ geometry: box(1), material: material({ color }) });
  const pose = { key: 'leader', field: 'pose' };
  const leader = world.spawn({ name: 'leader' }, crate('tomato'), PoolBinding({ writes: [pose] }));
  world.spawn(
    { name: 'follower', parent: world.spawn({ position: [2, 0, 0] }) },
    crate('white'),
    PoolBinding({ reads: [pose, { key: 'colour', field: 'material.color' }] }),
  );
  const colour = engine.get(Pool).writer('colour', 'vec3');
  engine.on('update', ({ dt, time }) => {
    leader.rotateY(dt);
    colour.set([0.1, 0.5 + 0.5 * Math.sin(time), 0.8]);
  });
}
