// A private override: this participant sees through the shell, while the shared world keeps it solid.
import { type Engine, Look, Mesh, material, sphere, torus } from 'cyclorama';

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({ name: 'shell' }, Mesh({ geometry: sphere(1), material: material({ color: 'lightblue' }) }));
  world.spawn({ name: 'core' }, Mesh({ geometry: torus(0.5), material: material({ color: 'crimson' }) }));
}

export async function local({ world }: Engine): Promise<void> {
  world.find('shell')?.override(Look, { opacity: 0.25 });
}
