// Crates that light up under the pointer, change colour at a click, and can be dragged over the floor.
import { box, type Engine, Look, Mesh, material, Pointable, plane } from 'cyclorama';

export default async function ({ world, random }: Engine): Promise<void> {
  world.spawn({ name: 'floor' }, Mesh({ geometry: plane(8, 6) }));
  for (const [index, color] of ['tomato', 'gold', 'steelblue'].entries()) {
    world.spawn(
      { name: `${color} crate`, position: [2 * index - 2, 0.5, 0] },
      Mesh({ geometry: box(1), material: material({ color }) }),
      Pointable({ drag: 'level' }),
    );
  }
  const { enter, leave, click } = Pointable.events;
  // An override, since one person's pointer is nobody else's business.
  world.events.on(enter, ({ node }) => node?.override(Look, { tint: [1.6, 1.6, 1.6] }));
  world.events.on(leave, ({ node }) => node?.clearOverride(Look));
  world.events.on(click, ({ node }) => node?.get(Mesh)?.material?.set({ color: `hsl(${random.int(0, 359)} 70% 55%)` }));
}
