// Presets, an emitter of your own with a sub-emitter, a vortex, and a jet of water that knocks crates over.
import { box, Camera, type Engine, Light, Mesh, material } from 'cyclorama';
import { Emitter, ParticleEffect, particles } from 'cyclorama/particles';
import { Body, Collider, ForceField, physics } from 'cyclorama/physics';

export const plugins = [particles(), physics()];

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({ position: [0, 2.4, 8] }, Camera({ fov: 50 })).lookAt([0, 1.3, 0]);
  world.spawn({ position: [2, 4, 3] }, Light({ type: 'directional', intensity: 2, shadows: true })).lookAt([0, 0, 0]);
  const floor = Mesh({ geometry: box(14, 0.2, 8), material: material({ color: '#3c4046' }) });
  world.spawn({ position: [0, -0.1, 0] }, floor, Collider());
  world.spawn({ name: 'fire', position: [-4, 0, 0] }, ParticleEffect({ preset: 'fire', wind: [0.5, 0, 0] }));

  const shell = world.spawn(
    { name: 'shell', position: [-1.5, 0, -1] },
    Emitter({ rate: 2, speed: 8, gravity: 1, life: 0.7, draw: 'streak', glow: 1, intensity: 3 }),
  );
  const fading = [
    { at: 0, color: 'white' },
    { at: 0.3, color: 'gold', opacity: 1 },
    { at: 1, color: 'red', opacity: 0 },
  ];
  world.spawn(
    { name: 'stars', parent: shell },
    Emitter({ from: shell, count: 80, shape: 'sphere', radius: 0, speed: 2, drag: 2, glow: 1, overLife: fading }),
  );

  world.spawn(
    { name: 'whirl', position: [0.8, 0, -1] },
    Emitter({ shape: 'cone', radius: 0.25, hollow: true, rate: 300, acceleration: [0, 5, 0], drag: 4, color: 'aqua' }),
    ForceField({ type: 'vortex', strength: 4, size: [2, 6, 2] }),
  );

  world
    .spawn({ name: 'hose', position: [1, 0.6, 2.5] }, ParticleEffect({ preset: 'waterJet', push: true, start: 0.5 }))
    .rotateY(0.7)
    .rotateZ(-1.2);
  const crate = Mesh({ geometry: box(0.5), material: material({ color: 'peru' }) });
  for (const y of [0.25, 0.75, 1.25])
    world.spawn({ name: 'crate', position: [3.3, y, 0.55] }, crate, Body({ mass: 2 }));
}
