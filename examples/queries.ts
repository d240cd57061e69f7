// A hoop sweeps over a field of posts. Those near it turn blue, those that it touches red, and a ray marks one green.
import { box, type Engine, Look, Mesh, material, queryOverlaps, querySphere, raycast, torus } from 'cyclorama';

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const posts = world.spawn({ name: 'posts' });
  const post = Mesh({ geometry: box(0.3, 1, 0.3) });
  for (let i = 0; i < 400; i++)
    world.spawn({ parent: posts, position: [(i % 20) / 2 - 5, 0, Math.floor(i / 20) / 2 - 5] }, post);
  const hoop = world.spawn({}, Mesh({ geometry: torus(1.5, 0.1), material: material({ color: 'gold' }) }));

  engine.on('update', ({ time }) => {
    hoop.setPosition(2.5 * Math.cos(time), 0.45, 2.5 * Math.sin(time));
    for (const node of world.query(Look)) node.remove(Look);
    for (const node of querySphere(posts, hoop.worldPosition, 2.2)) node.set(Look, { tint: 'lightskyblue' });
    for (const node of queryOverlaps(hoop)) node.set(Look, { tint: 'tomato' });
    raycast(posts, hoop.worldPosition, [0, -1, 0])?.node.set(Look, { tint: 'limegreen' });
  });
}
