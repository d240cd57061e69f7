// A colonnade on the three walls of a CAVE, side by side on one canvas. `--display FILE` does this to any scene.
import { Camera, cylinder, type Engine, Mesh, material, plane } from 'cyclorama';
import { Display, display, displayLayout } from 'cyclorama/display';

const layout = displayLayout({ preset: { type: 'cave', sides: 3, width: 3, height: 2.5 } });

export const plugins = [display()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({}, Mesh({ geometry: plane(30), material: material({ color: 'tan' }) }));
  const column = Mesh({ geometry: cylinder(0.3, 4), material: material({ color: 'ivory' }) });
  for (let i = 0; i < 16; i++) {
    const angle = (i * Math.PI) / 8;
    world.spawn({ position: [6 * Math.sin(angle), 2, 6 * Math.cos(angle)] }, column);
  }
  // The camera stands for the resting head, and carries the room with it.
  world.spawn({ position: [0, 1.6, 0] }, Camera());

  const shown = engine.get(Display);
  shown.show(layout);
  // In place of a tracker: the head sways, and each wall's picture follows it.
  engine.on('update', ({ time }) => {
    shown.head = { position: [0.6 * Math.sin(time), 1.6, 0], rotation: [0, 0, 0, 1] };
  });
}
