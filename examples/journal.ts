// A reader with its own cursor: the markers on the floor catch up twice a second, and touch only what moved.
import { Change, cylinder, type Engine, Mesh, material, type Node, sphere } from 'cyclorama';

export default async function (engine: Engine): Promise<void> {
  const { world, clock } = engine;
  const ball = Mesh({ geometry: sphere(0.3), material: material({ color: 'gold' }) });
  const disc = Mesh({ geometry: cylinder(0.3, 0.02), material: material({ color: 'slategray' }) });
  const markers = new Map<Node, Node>();
  for (let row = -2; row <= 2; row++) {
    markers.set(world.spawn({ position: [row, 1, row] }, ball), world.spawn({ name: `marker ${row}` }, disc));
  }
  const [runner] = markers.keys();
  engine.on('update', ({ time }) => runner.setPosition(-2 * Math.cos(time), 1, -2));

  // Under its own origin, the reader's writes do not come back to it.
  const cursor = world.cursor({ origin: 'markers' });
  const catchUp = () =>
    world.withOrigin('markers', () => {
      cursor.take().forEachNode((node, bits) => {
        if (bits & (Change.Created | Change.Position))
          markers.get(node)?.setPosition(node.position[0], 0, node.position[2]);
      });
    });
  catchUp();
  clock.every(0.5, catchUp);
}
