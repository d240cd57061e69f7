// A ring of turning parts, each with a label that keeps clear of the rest. A click on a label lights its part up.
import { Camera, cylinder, type Engine, Look, Mesh, material, sphere } from 'cyclorama';
import { Label, ui } from 'cyclorama/ui';

export const plugins = [ui()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const hub = world.spawn(
    { name: 'hub' },
    Mesh({ geometry: cylinder(0.6, 1.6), material: material({ color: 'steelblue' }) }),
    Label({ text: 'Hub', point: [0, 0.8, 0], priority: 1, weight: 700 }),
  );
  const valve = Mesh({ geometry: sphere(0.08), material: material({ color: 'wheat' }) });
  for (let index = 0; index < 24; index++) {
    const angle = index * 2.4;
    world.spawn(
      { parent: hub, position: [0.65 * Math.cos(angle), index / 17 - 0.7, 0.65 * Math.sin(angle)] },
      valve,
      Label({ text: `Valve ${index + 1}`, behind: 'hide' }),
    );
  }
  world.events.on(Label.events.click, ({ node }) => node?.set(Look, { tint: 'tomato' }));
  engine.on('update', ({ dt }) => hub.rotateY(0.2 * dt));
  world.spawn({ position: [0, 1.2, 3.2] }, Camera()).lookAt([0, 0, 0]);
}
