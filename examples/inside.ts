// A cut with handles through nested solids, an X-rayed case with an outlined core, and fifty translucent shells.
import {
  box,
  Camera,
  Cut,
  CutHandles,
  cylinder,
  type Engine,
  type Geometry,
  Light,
  Look,
  Mesh,
  material,
  type Node,
  plane,
  sphere,
  torus,
} from 'cyclorama';
import { handles } from 'cyclorama/handles';

export const plugins = [handles()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const part = (name: string, parent: Node, geometry: Geometry, color: string, opacity = 1): Node =>
    world.spawn({ name, parent }, Mesh({ geometry, material: material({ color, opacity }) }));
  world.spawn({ name: 'floor' }, Mesh({ geometry: plane(9, 4), material: material({ color: '#8b8f96' }) }));

  const pump = world.spawn({ name: 'pump', position: [-2.6, 0.9, 0] }, Look({ edges: true }));
  part('housing', pump, box(1.7), '#4f86c6');
  part('rotor', pump, sphere(0.7), '#e0b040');
  part('seal', pump, torus(0.4, 0.14), '#d0483c');
  part('shaft', pump, cylinder(0.14, 2.2), 'silver')
    .setPosition(0, 0.2, 0)
    .add(Look({ cuttable: false }));
  // Drag an arrow to slide the plane, and a ball to tilt it.
  world.spawn({ name: 'section', position: [-2.6, 1.2, 0], scale: 2.2 }, Cut({ scope: pump }), CutHandles());

  const gearbox = world.spawn({ name: 'gearbox', position: [0, 0.9, 0] }, Look({ xray: true, edges: true }));
  part('case', gearbox, cylinder(0.85, 1.7), '#9fd8ff');
  part('core', gearbox, torus(0.45, 0.18), '#d0483c')
    .rotateX(1)
    .add(Look({ xray: false, outline: 'gold' }));

  const onion = world.spawn({ name: 'onion', position: [2.6, 0.95, 0] });
  for (let i = 0; i < 50; i++)
    part(`shell ${i}`, onion, sphere(0.9 - i * 0.016), `hsl(${220 - i * 4.4}, 90%, 55%)`, 0.04);

  world.spawn({ position: [2, 5, 4] }, Light({ type: 'directional', intensity: 1.5, shadows: true })).lookAt([0, 0, 0]);
  world.spawn({ position: [1, 3.2, 7] }, Camera({ fov: 42 })).lookAt([-0.2, 0.9, 0]);
}
