// Two avenues. The balls get their levels by themselves; the lamps bring their own, coloured so that the change shows.
import { box, type Engine, Lod, Mesh, material, sphere } from 'cyclorama';

export default async function ({ world }: Engine): Promise<void> {
  const ball = Mesh({ geometry: sphere(0.5, { segments: 96 }), material: material({ color: 'wheat' }) });
  const levels = [
    Mesh({ geometry: sphere(0.5, { segments: 48 }), material: material({ color: 'tomato' }) }),
    Mesh({ geometry: sphere(0.5, { segments: 8 }), material: material({ color: 'gold' }) }),
    Mesh({ geometry: box(0.8), material: material({ color: 'skyblue' }) }),
  ];
  for (let row = 0; row < 16; row++) {
    world.spawn({ position: [-1, 0, -2 * row] }, ball);
    const parent = world.spawn({ name: 'lamp', position: [1, 0, -2 * row] }, Lod({ distances: [22, 34] }));
    for (const level of levels) world.spawn({ parent }, level);
  }
}
