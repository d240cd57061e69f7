// Little to draw, so that what is timed is the messages and the waiting.
import { box, Camera, type Engine, Light, Mesh, material } from 'cyclorama';

const MOVERS = 100;

export default function (engine: Engine): void {
  const { world } = engine;
  const cube = Mesh({ geometry: box(0.2), material: material({ unlit: true, color: 'tomato' }) });
  const movers = Array.from({ length: MOVERS }, () => world.spawn({}, cube));
  world.spawn({ position: [0, 1.6, 0] }, Camera());
  // With none, the scene would be given one that casts shadows.
  world.spawn({}, Light({ type: 'directional' }));
  engine.on('update', ({ time }) => {
    for (const [index, node] of movers.entries())
      node.setPosition(4 * Math.sin(time + index), 1 + index / MOVERS, 4 * Math.cos(time + index));
  });
}
