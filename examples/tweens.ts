// A crate hops up, turns and changes colour, one step after another, while a lamp pulses for ever.
import { box, type Engine, Light, Mesh, material, tween } from 'cyclorama';

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({ position: [0, -0.55, 0] }, Mesh({ geometry: box(4, 0.1, 4) }));
  const crate = world.spawn({ name: 'crate' }, Mesh({ geometry: box(), material: material({ color: 'tomato' }) }));
  const lamp = world.spawn({ position: [1.5, 2, 1.5] }, Light({ type: 'point', intensity: 2 }));
  void tween(lamp, { 'Light.intensity': 20 }, { repeat: -1, alternate: true });

  async function hop(): Promise<void> {
    await tween(crate, { position: [0, 1, 0], rotation: [0, 1, 0, 1] }, { duration: 0.6, easing: 'out' });
    await tween(crate, { position: [0, 0, 0], 'material.color': 'skyblue' }, { easing: 'bounce' });
  }
  void hop();
}
