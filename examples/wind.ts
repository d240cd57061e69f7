// One wind carries smoke, flies a flag and rolls a beach ball, and a vane turns to it as it veers.
import { box, type Engine, Mesh, material, plane, sphere } from 'cyclorama';
import { Wind, windAt } from 'cyclorama/nature';
import { ParticleEffect, particles } from 'cyclorama/particles';
import { Body, Collider, physics, SoftBody } from 'cyclorama/physics';

export const plugins = [physics(), particles()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const painted = (color: string) => material({ color, doubleSided: true });
  const wind = world.spawn({ name: 'wind' }, Wind({ speed: 6, gusts: 0.5 }));
  world.spawn(
    { position: [0, -0.1, 0] },
    Mesh({ geometry: box(12, 0.2, 6), material: painted('darkolivegreen') }),
    Collider(),
  );
  world.spawn({ position: [5.9, 0.3, 0] }, Mesh({ geometry: box(0.2, 0.6, 6) }), Collider());
  world.spawn({ position: [-4.5, 0, -1.5] }, ParticleEffect({ preset: 'smoke', windShare: 0.3 }));

  const hoist = { min: [-0.9, 0, -0.55], max: [-0.9, 0, 0.55] } as const;
  world.spawn({ position: [-0.93, 2, 1] }, Mesh({ geometry: box(0.06, 4, 0.06) }));
  world
    .spawn(
      { name: 'flag', position: [0, 3.4, 1] },
      Mesh({ geometry: plane(1.8, 1.1, { segments: 20 }), material: painted('gold') }),
      SoftBody({ mass: 0.2, pins: [hoist] }),
    )
    .rotateX(Math.PI / 2);
  world.spawn(
    { name: 'ball', position: [-4, 0.3, 0] },
    Mesh({ geometry: sphere(0.3), material: painted('tomato') }),
    Body({ mass: 1, windShare: 0.3 }),
  );

  const vane = world.spawn({ name: 'vane', position: [-0.93, 4.06, 1] }, Mesh({ geometry: box(0.02, 0.12, 0.6) }));
  engine.on('fixed', ({ time }) => {
    wind.set(Wind, { direction: 1.5 * Math.PI + 0.3 * Math.sin(Math.floor(time) / 8) });
    const [x, y, z] = vane.position;
    const [east, , south] = windAt(engine, [x, y, z]);
    vane.lookAt([x - east, y, z - south]);
  });
}
