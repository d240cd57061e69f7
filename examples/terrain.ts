// Endless mountains with a gravel path, a pad flattened beside it, and balls that roll down. Click the ground to raise it.
import { Camera, type Engine, Mesh, material, Pointable, sphere, texture } from 'cyclorama';
import { CloudLayer, heightAt, nature, Sky, sculpt, Terrain } from 'cyclorama/nature';
import { Body, physics } from 'cyclorama/physics';

export const plugins = [nature(), physics()];

const SIDE = 512;
const wayAt = (z: number): number => 14 * Math.sin((z * 8 * Math.PI) / SIDE);

/** Red along the path, with two pixels a metre. */
function coverage() {
  const width = 2 * SIDE;
  const data = new Uint8ClampedArray(width * width * 4);
  for (let i = 0; i < width * width; i++) {
    const [x, z] = [i % width, Math.floor(i / width)].map((pixel) => (pixel - width / 2) / 2);
    data[i * 4] = 255 * (2 - Math.abs(x - wayAt(z)));
  }
  return texture({ pixels: { width, height: width, data } });
}

export default async function ({ world, random }: Engine): Promise<void> {
  const land = world.spawn(
    { name: 'land' },
    Terrain({
      noise: { seed: 2408, wavelength: 2000 },
      height: 800,
      endless: true,
      size: [SIDE, SIDE],
      coverageMap: coverage(),
      layers: [
        { kind: 'grass' },
        { kind: 'gravel', channel: 'r', slopes: [0, 0.4], parallax: 0.03 },
        { kind: 'rock', heights: [300, 1000] },
        { kind: 'rock', slopes: [0.6, Math.PI] },
        { kind: 'snow', heights: [360, 1000], slopes: [0, 0.85] },
      ],
    }),
    Pointable(),
  );
  const ground = (x: number, z: number): number => heightAt(land, x, z) ?? 0;
  sculpt(land, { at: [25, -30], radius: 18, level: ground(25, -30), hardness: 0.5 });
  world.events.on(Pointable.events.click, ({ value: { point } }) => {
    sculpt(land, { at: [point[0], point[2]], radius: 8, raise: 1.5 });
  });

  const ball = Mesh({ geometry: sphere(0.4), material: material({ color: 'tomato' }) });
  for (let i = 0; i < 12; i++) {
    const [x, z] = [random.range(-12, 12), random.range(-30, -10)];
    world.spawn({ name: `ball ${i}`, position: [x, ground(x, z) + 3, z] }, ball, Body());
  }

  const eye = ground(0, 0) + 2.5;
  world.spawn({ position: [0, eye, 0] }, Camera({ far: 9000 })).lookAt([-4, eye + 3, -50]);
  world.spawn({}, Sky({ date: '2026-06-21T16:40', haze: 1.5 }));
  world.spawn({}, CloudLayer({ cover: 0.15, height: 1800 }));
}
