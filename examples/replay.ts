// Records a tower's fall in a second engine that draws nothing, and replays it: slowly forwards, then quickly back.
import { box, Camera, createEngine, type Engine, Light, Mesh, material, sphere } from 'cyclorama';
import { Body, Collider, Physics, physics } from 'cyclorama/physics';
import { record, replay } from 'cyclorama/replay';

async function recordFall(): Promise<Uint8Array> {
  const engine = await createEngine({ plugins: [physics()] });
  const { world, clock } = engine;
  const solid = (color: string, ...size: [number, number, number]) => [
    Mesh({ geometry: box(...size), material: material({ color }) }),
    Collider({ size }),
  ];
  world.spawn({ position: [7, 4.5, 9] }, Camera()).lookAt([0, 1.2, 0]);
  world.spawn({ position: [3, 6, 2] }, Light({ type: 'directional', intensity: 2, shadows: true })).lookAt([0, 0, 0]);
  world.spawn({ position: [0, -0.1, 0] }, ...solid('#7d8794', 16, 0.2, 16));
  for (let i = 0; i < 24; i++) {
    const position = [0, 0.25 + 0.5 * Math.floor(i / 3), 0.52 * (i % 3) - 0.52] as const;
    world.spawn({ position }, Body({ mass: 1 }), ...solid(`hsl(${20 + 8 * i} 65% 58%)`, 0.5, 0.5, 0.5));
  }
  const shape = Mesh({ geometry: sphere(0.4), material: material({ color: '#30343b', roughness: 0.3 }) });
  const ball = world.spawn({ position: [-6, 0.4, 0.2] }, shape, Body({ mass: 8 }), Collider({ radius: 0.4 }));

  const recording = record(engine, { rate: 60 });
  clock.after(0.5, () => {
    engine.get(Physics).setVelocity(ball, [8, 5, 0]);
    recording.mark('The throw');
  });
  for (let step = 0; step < 240; step++) engine.step(1 / 60);
  recording.stop();
  engine.dispose();
  return recording.bytes();
}

export default async (engine: Engine) => {
  const player = await replay(engine, await recordFall());
  player.speed = 0.5;
  engine.on('update', () => {
    if (player.time !== (player.speed > 0 ? player.duration : 0)) return;
    player.speed = player.speed > 0 ? -4 : 0.5;
    player.paused = false;
  });
};
