// The seven built-in shapes. Run with `cyclorama view examples/primitives.ts`.
import { box, capsule, cone, cylinder, type Engine, Mesh, material, plane, sphere, torus } from 'cyclorama';

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({ name: 'floor' }, Mesh({ geometry: plane(9, 3), material: material({ color: 'gainsboro' }) }));
  const shapes = {
    box: box(),
    sphere: sphere(),
    cylinder: cylinder(),
    cone: cone(),
    capsule: capsule(0.4),
    torus: torus(0.4),
  };
  Object.entries(shapes).forEach(([name, geometry], index) => {
    const paint = material({ color: `hsl(${index * 60} 70% 55%)`, roughness: 0.4 });
    const lift = -(geometry.bounds?.min[1] ?? 0);
    world.spawn({ name, position: [1.4 * index - 3.5, lift, 0] }, Mesh({ geometry, material: paint }));
  });
}
