// A SpaceMouse flies the camera in six degrees of freedom. Its left button picks up the ring, and puts it down again.
import { box, Camera, type Engine, Mesh, material, plane, torus } from 'cyclorama';
import { devices, SpaceMouse, SpaceMouseTarget } from 'cyclorama/devices';
import { Input, input } from 'cyclorama/input';
import { panel, ui } from 'cyclorama/ui';

const swap = { label: 'The camera or the ring', bindings: ['spacemouse/left', 'keyboard/KeyM'] };
export const plugins = [input({ actions: { swap } }), devices(), ui()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({ name: 'floor' }, Mesh({ geometry: plane(12), material: material({ color: 'slategray' }) }));
  const post = Mesh({ geometry: box(0.3, 2, 0.3), material: material({ color: 'wheat' }) });
  for (const x of [-2, 2]) for (const z of [-4, -2, 0, 2]) world.spawn({ position: [x, 1, z] }, post);
  const ring = world.spawn(
    { name: 'ring', position: [0, 1, 0] },
    Mesh({ geometry: torus(0.5, 0.12), material: material({ color: 'tomato' }) }),
    SpaceMouseTarget({ enabled: false }),
  );
  world.spawn({ position: [0, 2, 5] }, Camera(), SpaceMouseTarget({ speed: 4 })).lookAt([0, 1, 0]);
  engine.on('update', () => {
    if (engine.get(Input).pressed('swap'))
      ring.set(SpaceMouseTarget, { enabled: !ring.get(SpaceMouseTarget)?.enabled });
  });
}

// The browser asks the user once, and only after a click.
export async function local(engine: Engine): Promise<void> {
  const connect = (): void => {
    engine
      .get(SpaceMouse)
      .request()
      .catch((error) => engine.reporter.error(error, 'spacemouse'));
  };
  panel(engine.world, { title: 'SpaceMouse', show: 'page' }).button('Connect', connect);
}
