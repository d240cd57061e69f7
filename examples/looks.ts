// One material set on a group, and three looks that need no material of their own.
import { type Engine, GroupMaterial, Look, Mesh, material, sphere } from 'cyclorama';

export default async function ({ world }: Engine): Promise<void> {
  const ball = Mesh({ geometry: sphere(0.4) });
  const shelf = world.spawn({ name: 'shelf' }, GroupMaterial({ material: material({ color: 'wheat' }) }));
  const looks = [Look(), Look({ tint: 'tomato' }), Look({ opacity: 0.4 }), Look({ wireframe: true })];
  looks.forEach((look, column) => {
    const parent = world.spawn({ parent: shelf, position: [column, 0, 0] }, look);
    for (let row = 0; row < 3; row++) world.spawn({ parent, position: [0, row, 0] }, ball);
  });
}
