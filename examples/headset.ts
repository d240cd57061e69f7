// One script for a desk, a headset and a CAVE: teleport (J), turn (, and .), fly (L), resize ([ and ]), grab, and press a button.
import { box, Camera, cylinder, type Engine, Light, Look, Mesh, material, sphere } from 'cyclorama';
import { cameras, FirstPersonCamera, Player } from 'cyclorama/cameras';
import { display } from 'cyclorama/display';
import { Grabbable, Input, input, Locomotion, Rig } from 'cyclorama/input';
import { Body, Character, Collider, physics } from 'cyclorama/physics';
import { panel, ui } from 'cyclorama/ui';

export const plugins = [physics(), input(), cameras(), ui(), display()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const solid = (geometry: ReturnType<typeof box>, color: string) =>
    [Mesh({ geometry, material: material({ color }) }), Collider()] as const;
  world.spawn({ position: [2, 4, 3] }, Light({ type: 'directional', intensity: 2, shadows: true })).lookAt([0, 0, 0]);
  world.spawn({ name: 'floor', position: [0, -0.1, 0] }, ...solid(box(24, 0.2, 24), '#7d8a73'));
  world.spawn({ name: 'stage', position: [3, 0.4, -6] }, ...solid(cylinder(2, 0.8), '#b9b0a0'));
  world.spawn({ name: 'table', position: [0, 0.45, -1] }, ...solid(box(1.2, 0.9, 0.6), '#8a6a4a'));
  const things = ['tomato', 'gold', 'steelblue'].map((color, at) => {
    const shape = at === 1 ? sphere(0.06) : box(0.12);
    return world.spawn(
      { name: color, position: [0.3 * (at - 1), 0.96, -0.9] },
      ...solid(shape, color),
      Body(),
      Grabbable(),
    );
  });
  world.events.on(Grabbable.events.grabbed, ({ node }) => node?.set(Look, { tint: [1.6, 1.6, 1.6] }));
  world.events.on(Grabbable.events.released, ({ node }) => node?.remove(Look));

  const me = world.spawn(
    { name: 'me', position: [0, 0, 0.6] },
    Character(),
    Player(),
    Rig(),
    Locomotion({ minScale: 0.2, maxScale: 5 }),
  );
  world.spawn({ name: 'eyes' }, Camera(), FirstPersonCamera({ target: me, pitch: -0.3 }));

  const controls = panel(world, { title: 'Table', show: 'world', position: [-0.9, 1.6, -1.3] });
  controls.toggle('Turn smoothly', (on) => me.set(Locomotion, { turning: on ? 'smooth' : 'snap' }));
  controls.button({ label: 'Tidy up', primary: true }, () => {
    for (const [at, thing] of things.entries()) thing.setPosition(0.3 * (at - 1), 0.96, -0.9).setRotation(0, 0, 0, 1);
    engine.get(Input).rumble({ seconds: 0.1 });
  });
}
