// Twelve materials on a stepped stand, under the studio's light.
import { box, cylinder, type Engine, type MaterialOptions, Mesh, material, sphere, texture } from 'cyclorama';

/** An image whose pixels come from a function of u and v, each from 0 to 1. */
function pattern(colourAt: (u: number, v: number) => number[]) {
  const [width, height] = [512, 256];
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let i = 0; i < width * height; i++)
    data.set(colourAt((i % width) / width, Math.floor(i / width) / height), 4 * i);
  return texture({ pixels: { width, height, data } });
}

const chequer = pattern((u, v) => ((Math.floor(u * 16) + Math.floor(v * 8)) % 2 ? [240, 236, 226] : [28, 84, 140]));
const dimples = pattern((u, v) => [
  128 + 60 * Math.sin(u * 48 * Math.PI) * (1 + Math.cos(v * 24 * Math.PI)) * 0.5,
  128 - 60 * Math.sin(v * 24 * Math.PI) * (1 + Math.cos(u * 48 * Math.PI)) * 0.5,
  240,
]);

/** From the front step to the back one. */
const STEPS: Record<string, MaterialOptions>[] = [
  {
    'car paint': { color: '#b3121f', metallic: 0.4, roughness: 0.45, clearcoat: 1, clearcoatRoughness: 0.03 },
    glass: { color: '#ffffff', roughness: 0.02, transmission: 1, thickness: 0.3, ior: 1.5 },
    tiles: { colorMap: chequer, color: '#ffffff', roughness: 0.2 },
    'frosted glass': { color: '#9fe8d2', roughness: 0.35, transmission: 1, thickness: 0.8 },
  },
  {
    clay: { color: '#c9764f', roughness: 1 },
    velvet: { color: '#2a1458', roughness: 1, sheenColor: '#c9a6ff', sheenRoughness: 0.4 },
    lamp: { color: '#402008', emissive: '#ffa53d', emissiveIntensity: 1.2 },
    'oil film': { color: '#70747c', metallic: 1, roughness: 0.18, iridescence: 1, iridescenceIor: 1.8 },
  },
  {
    gold: { color: '#ffd37a', metallic: 1, roughness: 0.2 },
    chrome: { color: '#f2f4f7', metallic: 1, roughness: 0.04 },
    'hammered copper': { color: '#f2a57e', metallic: 1, roughness: 0.25, normalMap: dimples },
    'brushed steel': { color: '#cfd3d8', metallic: 1, roughness: 0.35, anisotropy: 0.9 },
  },
];

export default async function showroom({ world }: Engine): Promise<void> {
  const stone = material({ color: '#c9c6bf', roughness: 0.85 });
  const foot = Mesh({ geometry: cylinder(0.3, 0.1), material: material({ color: '#25282d', roughness: 0.4 }) });
  const ball = sphere(0.45, { segments: 64 });
  const parent = world.spawn({ name: 'stand' }).rotateY(0.4);
  for (const [step, samples] of STEPS.entries()) {
    const [top, z] = [0.2 + 0.6 * step, -1.5 * step];
    world.spawn(
      { name: 'step', parent, position: [0, top / 2, z] },
      Mesh({ geometry: box(5.8, top, 1.5), material: stone }),
    );
    for (const [i, [name, options]] of Object.entries(samples).entries()) {
      const x = 1.35 * (i - 1.5);
      world.spawn({ parent, position: [x, top + 0.05, z] }, foot);
      world.spawn({ name, parent, position: [x, top + 0.5, z] }, Mesh({ geometry: ball, material: material(options) }));
    }
  }
}
