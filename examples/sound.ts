// A motor circles a hut at 72 km/h. Inside the hut water runs, and sounds ring. A bell strikes far off, and is heard late.
import { box, Camera, type Engine, Mesh, material, sphere } from 'cyclorama';
import { audio, SoundBus, SoundSource, Sounds, SoundZone, sound } from 'cyclorama/audio';

export const plugins = [audio()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({ position: [3, 1.7, 15] }, Camera()).lookAt([0, 1.5, 0]);
  const ground = Mesh({ geometry: box(80, 0.1, 80), material: material({ color: 'darkseagreen' }) });
  world.spawn(
    { position: [0, -0.05, 0] },
    ground,
    SoundZone({ size: [200, 100, 200], ambience: sound({ synth: 'wind' }) }),
  );
  world.spawn({}, SoundBus({ name: 'ambience', volume: 0.4 }));

  const hut = world.spawn(
    { name: 'hut', position: [0, 1.5, 0] },
    SoundZone({ size: [6, 3, 6], reverb: 0.7, decay: 2 }),
  );
  const wall = Mesh({ geometry: box(6, 3, 0.2), material: material({ color: 'wheat' }) });
  for (const x of [-3, 3]) world.spawn({ parent: hut, position: [x, 0, 0] }, wall).rotateY(Math.PI / 2);
  world.spawn({ parent: hut, position: [0, 0, -3] }, wall);
  world.spawn(
    { parent: hut, position: [0, -1, 0] },
    Mesh({ geometry: sphere(0.4), material: material({ color: 'skyblue' }) }),
    SoundSource({ sound: sound({ synth: 'stream' }), loop: true, minDistance: 2 }),
  );

  const track = world.spawn({ name: 'track' });
  world.spawn(
    { parent: track, position: [0, 0.5, -12] },
    Mesh({ geometry: box(2, 1, 1), material: material({ color: 'tomato' }) }),
    SoundSource({ sound: sound({ synth: 'engine', frequency: 110 }), loop: true, minDistance: 4 }),
  );
  engine.on('update', ({ dt }) => track.rotateY((20 / 12) * dt));

  const bell = sound({ synth: 'chime', frequency: 330 });
  engine.clock.every(6, () => engine.get(Sounds).play(bell, { at: [-300, 30, -170], minDistance: 150 }));
}
