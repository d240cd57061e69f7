import {
  Environment,
  type Geometry,
  geometry,
  Light,
  Mesh,
  material,
  plane,
  Random,
  type Vec3,
  type World,
} from 'cyclorama';
import { SoundSource, SoundZone, sound } from 'cyclorama/audio';
import { Emitter } from 'cyclorama/particles';
import { Color } from 'cyclorama/three';
import { blend, noise, paint, shade } from '../city/making.ts';
import { around, part } from './kit.ts';

/** Loose triangles, each in one colour. */
function shards(list: [color: Color, ...corners: Vec3[]][]): Geometry {
  return geometry({
    positions: list.flatMap(([, ...corners]) => corners.flat()),
    colors: list.flatMap(([{ r, g, b }, ...corners]) => corners.flatMap(() => [r, g, b, 1])),
  });
}

const between = (random: Random, from: string, to: string): Color => new Color(from).lerp(new Color(to), random.next());

function spruce(random: Random): Geometry {
  const list: Parameters<typeof shards>[0] = [];
  for (let side = 0; side < 6; side++)
    list.push([new Color('#3d2e22'), around(side * 1.047, 0.17), around((side + 1) * 1.047, 0.17), [0, 9, 0]]);
  for (let bough = 0; bough < 130; bough++) {
    const rise = (bough / 130) ** 0.9;
    const [angle, height, reach] = [bough * 2.4, 1.5 + rise * 7.5, (1.9 * (1 - rise) + 0.1) * random.range(0.7, 1.1)];
    const along = (share: number, aside: number, droop: number): Vec3 =>
      around(angle + aside, reach * share, height - reach * (0.55 * share - 0.2 * share ** 3 + droop));
    for (let twig = 1; twig <= 5; twig++) {
      for (const side of [-1, 1]) {
        const tip = along(twig / 5, (side * random.range(0.5, 1)) / twig, random.range(0.08, 0.22));
        list.push([between(random, '#1d3a24', '#35552f'), along((twig - 1.4) / 5, 0, 0), along(twig / 5, 0, 0), tip]);
      }
    }
  }
  return shards(list);
}

function tuft(random: Random): Geometry {
  return shards(
    Array.from({ length: 26 }, () => {
      const [angle, out] = [random.range(0, 7), random.range(0.03, 0.16)];
      const tip = around(angle, out + random.range(0.02, 0.14), random.range(0.08, 0.24));
      return [between(random, '#47632c', '#8a8c48'), around(angle, out), around(angle + 0.012 / out, out + 0.008), tip];
    }),
  );
}

function raiseDusk(world: World): void {
  const image = paint(512, 256, (across, up) => {
    const height = Math.max(0, Math.sin((up - 0.5) * Math.PI));
    const sunset = Math.cos((across - 0.44) * 2 * Math.PI) * 0.5 + 0.5;
    const blue = blend([50, 68, 112], [13, 21, 50], height ** 0.7 * 1.3);
    return up < 0.49 ? [10, 12, 14] : blend(blue, [214, 130, 92], sunset ** 4 * Math.exp(-height * 8));
  });
  world.spawn({ name: 'sky' }, Environment({ image, intensity: 1.3, toneMapping: 'agx' }));
  const moon = Light({ type: 'directional', intensity: 0.3, color: '#9db4ee' });
  world.spawn({ name: 'moon', position: [2, 3, 1] }, moon).lookAt([0, 0, 0]);
  // biome-ignore format: one topic a line
  world.spawn({ name: 'stars' }, Emitter({
    shape: 'sphere', radius: 400, hollow: true, speed: 0, rate: 25, life: 100,
    size: 0.8, sizeVariation: 0.6, color: '#dbe4ff', glow: 1, soft: 0, image: 'disc', intensity: 0.7,
    overLife: [{ at: 0, opacity: 0 }, { at: 0.5, opacity: 1 }, { at: 1, opacity: 0 }],
  }));
}

export function growWoods(world: World): void {
  const random = new Random('woods');
  raiseDusk(world);
  const woods = world.spawn(
    { name: 'woods' },
    SoundZone({ shape: 'sphere', radius: 500, ambience: sound({ synth: 'crickets' }), volume: 0.25, reverb: 0.15 }),
  );
  const soil = paint(512, 512, (x, y) => {
    const earth = blend([74, 58, 42], [70, 72, 42], noise(x * 7, y * 7, 7) * 1.6 - 0.4);
    return shade(earth, 0.55 + 0.35 * noise(x * 48, y * 48, 48) + 0.45 * noise(x * 200, y * 200, 200));
  });
  const tiled = { texture: soil, scale: [200, 200] } as const;
  const ground = material({ colorMap: tiled, bumpMap: tiled, bumpScale: 1.5, roughness: 1, specular: 0 });
  part(woods, plane(800, 800), ground, [0, 0, 0]).set(Mesh, { castShadow: false });

  const green = material({ roughness: 1, specular: 0, doubleSided: true });
  const plant = (name: string, kinds: Geometry[], position: Vec3, scale: number): void => {
    const mesh = Mesh({ geometry: random.pick(kinds), material: green, castShadow: false });
    world.spawn({ name, parent: woods, position, scale }, mesh).rotateY(random.range(0, 7));
  };
  const [spruces, tufts] = [spruce, tuft].map((make) => [make(random), make(random)]);
  for (let i = 0; i < 420; i++) {
    const [x, , z] = around(i * 2.4, 13 + 70 * (i / 420) ** 1.2 + random.range(0, 3));
    // A ride runs north, towards the last of the light.
    if (z > 0 || z < -55 || Math.abs(x + 3) > 5 - z * 0.12)
      plant('spruce', spruces, [x, 0, z], random.range(0.6, 1.15));
  }
  for (let i = 0; i < 2200; i++) {
    const position = around(i * 2.4, 2 + 11 * (i / 2200) ** 0.7 + random.range(0, 1));
    if (noise(position[0] * 0.7 + 20, position[2] * 0.7 + 20) > 0.35)
      plant('grass', tufts, position, random.range(0.6, 1.3));
  }

  const brook = SoundSource({ sound: sound({ synth: 'stream' }), loop: true, minDistance: 3, volume: 0.6 });
  world.spawn({ name: 'brook', parent: woods, position: [-17, 0.5, 2] }, brook);
  // biome-ignore format: one topic a line
  world.spawn({ name: 'fireflies', parent: woods, position: [0, 0.9, -8] }, Emitter({
    shape: 'box', box: [22, 1.2, 9], rate: 14, life: 4, lifeVariation: 0.4,
    speed: 0.15, spread: Math.PI, drag: 0.8, turbulence: 0.35, fields: false,
    size: 0.09, color: '#c8ff5a', intensity: 2.5, glow: 1,
    overLife: [0, 1, 0.1, 1, 0].map((opacity, step) => ({ at: step / 4, opacity })),
  }));
}
