// Light and background from an HDR panorama. This one is computed; `engine.loadTexture('sky.hdr')` gives the same kind.
import { Camera, type Engine, Environment, Mesh, material, sphere, texture } from 'cyclorama';

const [WIDTH, HEIGHT] = [512, 256];

function radiance(u: number, v: number): number[] {
  if (v > 0.5) return [0.12, 0.1, 0.08];
  const glow = Math.exp(-((u - 0.42) ** 2 * 4 + (v - 0.44) ** 2) * 4000) * 40;
  const low = (v * 2) ** 6;
  return [0.1 + 0.9 * low + glow, 0.25 + 0.35 * low + glow * 0.8, 0.6 - 0.25 * low + glow * 0.5];
}

export default async function ({ world }: Engine): Promise<void> {
  const data = new Float32Array(WIDTH * HEIGHT * 4).fill(1);
  for (let i = 0; i < WIDTH * HEIGHT; i++) data.set(radiance((i % WIDTH) / WIDTH, i / WIDTH / HEIGHT), i * 4);
  world.spawn({}, Environment({ image: texture({ pixels: { width: WIDTH, height: HEIGHT, data } }), exposure: 1.3 }));

  const ball = sphere(0.45, { segments: 64 });
  for (let i = 0; i < 5; i++) {
    const metal = material({ metallic: 1, roughness: i / 5 });
    world.spawn({ position: [i - 2, 0, 0] }, Mesh({ geometry: ball, material: metal }));
  }
  world.spawn({ position: [0, 0.4, 4] }, Camera({ fov: 50 })).lookAt([0, 0.3, 0]);
}
