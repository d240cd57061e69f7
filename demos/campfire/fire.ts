import { cylinder, Light, Mesh, material, type Node, Random, sphere, torus, type World } from 'cyclorama';
import { SoundSource, sound } from 'cyclorama/audio';
import { Emitter, ParticleEffect } from 'cyclorama/particles';
import { SphereGeometry, Vector3 } from 'cyclorama/three';
import { blend, noise, paint, shade } from '../city/making.ts';
import { Blaze } from './blaze.ts';
import { around, fromThree, IRON, part, rod } from './kit.ts';

export interface Hearth {
  readonly node: Node;
  readonly sparks: Node;
  readonly hose: Node;
  readonly steam: Node;
}

const cracks = paint(128, 128, (x, y) => {
  const vein = Math.abs(noise(x * 12, y * 9, 12) - 0.5);
  return shade([255, 86, 12], Math.max(0, 1 - vein * 7) * noise(x * 4, y * 3, 4) + 0.06);
});
const grit = paint(128, 128, (x, y) =>
  blend([70, 68, 66], [128, 122, 114], noise(x * 40, y * 40, 40) * noise(x * 5, y * 5, 5) * 1.6),
);

function stone(random: Random): ReturnType<typeof fromThree> {
  const shape = new SphereGeometry(0.15, 18, 12);
  const { position } = shape.attributes;
  const faces = Array.from({ length: 12 }, () => new Vector3(...[0, 1, 2].map(() => random.range(-1, 1))).normalize());
  for (let i = 0, point = new Vector3(); i < position.count; i++) {
    point.fromBufferAttribute(position, i);
    for (const face of faces) point.addScaledVector(face, Math.min(0, 0.105 - point.dot(face)));
    position.setXYZ(i, point.x * 1.25, point.y * 0.85, point.z);
  }
  shape.computeVertexNormals();
  return fromThree(shape);
}

function hangKettle(hearth: Node): void {
  for (const angle of [1.25, 3.3, 5.3]) rod(hearth, around(angle, 0.85), around(angle, -0.04, 1.72), 0.012, IRON);
  const chain = rod(hearth, [0, 1.28, 0], [0, 1.65, 0], 0.004, IRON);
  const kettle = part(hearth, sphere(0.12), IRON, [0, 1.08, 0]);
  part(kettle, cylinder(0.06, 0.03), IRON, [0, 0.11, 0]);
  part(kettle, torus(0.1, 0.005), IRON, [0, 0.1, 0]);
  rod(kettle, [0.08, 0, 0], [0.19, 0.1, 0], 0.02, IRON);
  // The flames are a broad light, so the kettle leaves no sharp shadow in the smoke.
  for (const piece of [kettle, chain, ...kettle.children]) piece.set(Mesh, { castShadow: false });
  const spout = { name: 'spout', parent: kettle, position: [0.19, 0.1, 0], scale: 0.3 } as const;
  hearth.world.spawn(spout, ParticleEffect({ preset: 'steam', amount: 0.5 })).rotateZ(-0.7);
}

export function layFire(world: World): Hearth {
  const random = new Random('fire');
  const node = world.spawn({ name: 'hearth' }, Blaze());
  const granite = material({ colorMap: grit, bumpMap: grit, roughness: 0.95 });
  for (let i = 0; i < 13; i++)
    part(node, stone(random), granite, around(i * 0.483, 0.58, 0.05)).rotateY(i * 0.483 + random.range(-0.3, 0.3));
  const coals = material({ color: '#15110f', roughness: 1, specular: 0, emissive: 'white', emissiveMap: cracks });
  part(node, cylinder(0.36, 0.04), coals, [0, 0, 0]);
  for (let i = 0; i < 7; i++)
    rod(node, around(i * 0.9, 0.42, 0.03), around(i * 0.9 + 1.3, 0.07, random.range(0.22, 0.36)), 0.048, coals);
  hangKettle(node);

  const crackle = SoundSource({ sound: sound({ synth: 'fire' }), loop: true, minDistance: 2, radius: 0.8 });
  world.spawn({ name: 'flames', parent: node, position: [0, 0.06, 0] }, ParticleEffect(), crackle);
  const glow = Light({ color: '#ff9a50', range: 30, shadows: true });
  world.spawn({ name: 'firelight', parent: node, position: [0, 0.62, 0] }, glow);
  const gusts = SoundSource({ sound: sound({ synth: 'wind' }), loop: true, positional: false, bus: 'ambience' });
  world.spawn({ name: 'wind', parent: node }, gusts);
  const once = (name: string, effect: Parameters<Node['add']>[0]): Node =>
    world.spawn({ name, parent: node, position: [0, 0.25, 0] }, effect);
  // biome-ignore format: one topic a line
  const sparks = once('sparks', Emitter({
    emitting: false, rate: 260, duration: 0.5, life: 1.8, lifeVariation: 0.6,
    shape: 'cone', radius: 0.2, spread: 0.6, speed: 3, speedVariation: 0.6, acceleration: [0, 1.4, 0], drag: 1.5, turbulence: 3,
    draw: 'streak', size: 0.012, glow: 1, intensity: 5, soft: 0,
    overLife: [{ at: 0, color: [1, 0.5, 0.15] }, { at: 0.6, opacity: 1 }, { at: 1, color: [0.6, 0.05, 0], opacity: 0 }],
  }));
  const steam = once('steam', ParticleEffect({ preset: 'smoke', emitting: false, amount: 2, tint: [2.5, 2.5, 2.5] }));
  const nozzle = { name: 'hose', parent: node, position: [2.6, 0.8, 0], scale: 0.52 } as const;
  const hose = world.spawn(nozzle, ParticleEffect({ preset: 'waterJet', emitting: false, amount: 0.5 }));
  hose.rotateZ(1.2);
  rod(node, [2.8, 0, 0], [2.8, 0.78, 0], 0.035, IRON);
  rod(node, [2.84, 0.7, 0], [2.62, 0.79, 0], 0.022, IRON);

  return { node, sparks, hose, steam };
}
