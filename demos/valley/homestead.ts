// A log hut with a smoking chimney, a flag and a fence.
import { box, cylinder, Light, Mesh, material, type Node, plane, sphere, type Vec3 } from 'cyclorama';
import { ParticleEffect } from 'cyclorama/particles';
import { SoftBody } from 'cyclorama/physics';
import { part, rod } from '../campfire/kit.ts';
import { blend, hash, noise, paint, shade } from '../city/making.ts';
import { HEADING, HUT, onGround, pathAt } from './land.ts';

/** Half its width and length, the height of its eaves, and the thickness of a log. */
const [WIDE, LONG, EAVES, LOG] = [2.6, 3.4, 2.7, 0.27];
const PITCH = 0.56;

const grain = paint(64, 64, (x, y) => shade([235, 230, 222], 0.55 + 0.45 * noise(x * 24, y * 4, 24)));
const timber = (color: string) => material({ color, colorMap: grain, roughness: 0.9, specular: 0.3 });
const [LOGS, WEATHERED, SHUTTERS] = ['#735a42', '#968a78', '#3f6548'].map(timber);

/** Stones or shingles, in rows. */
const courses = (across: number, rows: number, dark: Vec3, light: Vec3) =>
  material({
    roughness: 0.95,
    colorMap: paint(256, 256, (x, y) => {
      const [u, v] = [x * across + 7 * hash(3, y * rows), y * rows];
      return shade(blend(dark, light, hash(u, v)), u % 1 < 0.1 || v % 1 < 0.16 ? 0.55 : 1);
    }),
  });
const SHINGLES = courses(13, 34, [88, 80, 72], [134, 122, 106]);
const MASONRY = courses(5, 7, [104, 100, 92], [152, 146, 132]);
/** Its light is lost by day, and shows as the exposure rises. */
const GLASS = material({ color: '#10151a', roughness: 0.15, emissive: [1.6, 0.75, 0.22] });

function addWindow(hut: Node, position: Vec3, turn: number): void {
  const frame = part(hut, box(0.9, 0.9, 0.06), WEATHERED, position).rotateY(turn);
  for (const side of [-1, 1]) {
    for (const y of [-0.2, 0.2]) part(frame, box(0.34, 0.34, 0.08), GLASS, [0.2 * side, y, 0]);
    part(frame, box(0.42, 0.9, 0.05), SHUTTERS, [0.68 * side, 0, 0]);
  }
}

/** Its door is in the gable that faces +Z. */
function buildHut(hut: Node): void {
  const ridge = EAVES + WIDE * Math.tan(PITCH);
  part(hut, box(2 * WIDE + 0.3, 0.9, 2 * LONG + 0.3), MASONRY, [0, -0.1, 0]);
  for (const side of [-1, 1]) {
    for (let y = 0.42; y < ridge - LOG; y += 0.88 * LOG) {
      const half = Math.min(WIDE + 0.35, (ridge - y - LOG / 2) / Math.tan(PITCH));
      rod(hut, [-half, y, side * LONG], [half, y, side * LONG], LOG / 2 + 0.01, LOGS);
      const [x, above] = [side * WIDE, y + 0.44 * LOG];
      if (y < EAVES - 0.1) rod(hut, [x, above, -LONG - 0.35], [x, above, LONG + 0.35], LOG / 2 + 0.01, LOGS);
    }
    const reach = WIDE + 0.8;
    const middle: Vec3 = [(side * reach) / 2, ridge + 0.05 - (reach / 2) * Math.tan(PITCH), 0];
    part(hut, box(reach / Math.cos(PITCH) + 0.08, 0.14, 2 * LONG + 1.7), SHINGLES, middle).rotateZ(-side * PITCH);
    for (const z of [-1.5, 1.5]) addWindow(hut, [side * (WIDE + 0.14), 1.6, z], Math.PI / 2);
  }
  addWindow(hut, [1.15, 1.6, LONG + 0.14], 0);
  part(hut, box(1, 1.95, 0.1), SHUTTERS, [-1.1, 1.3, LONG + 0.13]);
  part(hut, box(1.5, 0.3, 0.7), MASONRY, [-1.1, 0.05, LONG + 0.5]);
  const glow = Light({ type: 'point', color: '#ffb868', intensity: 3, range: 14 });
  part(hut, sphere(0.08), GLASS, [-0.2, 2.5, LONG + 0.6], glow).set(Mesh, { castShadow: false });

  const chimney = part(hut, box(0.7, 1.7, 0.7), MASONRY, [-0.8, ridge - 0.1, -1.2]);
  hut.world.spawn(
    { name: 'smoke', parent: chimney, position: [0, 0.85, 0] },
    ParticleEffect({ preset: 'smoke', tint: [3, 3, 3.2], windShare: 0.3 }),
  );
}

function hoistFlag(land: Node, [x, y, z]: Vec3): void {
  const { world } = land;
  const white = material({ color: '#dedbd2', roughness: 0.6 });
  const pole = world.spawn(
    { name: 'flagpole', position: [x, y + 3.4, z] },
    Mesh({ geometry: cylinder(0.045, 7.2), material: white }),
  );
  part(pole, sphere(0.08), white, [0, 3.65, 0]);
  const colorMap = paint(96, 64, (x, y) =>
    Math.abs(y - 0.5 - 0.16 * Math.sin(11 * x)) < 0.11 ? [240, 236, 226] : [214, 74, 30],
  );
  world
    .spawn(
      { name: 'flag', position: [x + 1.08, y + 6.25, z] },
      Mesh({
        geometry: plane(2, 1.15, { segments: 14 }),
        material: material({ colorMap, roughness: 0.9, doubleSided: true }),
      }),
      SoftBody({ mass: 0.25, pins: [{ min: [-1.01, 0, -1], max: [-0.99, 0, 1] }] }),
    )
    .rotateX(Math.PI / 2);
}

function putUpFence(land: Node): void {
  const fence = land.world.spawn({ name: 'fence' });
  const at = (ahead: number, above: number): Vec3 =>
    onGround(land, pathAt(ahead) + 2.1 + 0.1 * above * hash(ahead, 1), ahead, above + 0.1 * hash(ahead, above * 9));
  for (let ahead = -10; ahead < 30; ahead += 2.5) {
    rod(fence, at(ahead, -0.3), at(ahead, 1.12), 0.065, WEATHERED);
    for (const y of ahead > -10 ? [0.5, 0.92] : []) rod(fence, at(ahead - 2.5, y), at(ahead, y), 0.042, WEATHERED);
  }
}

export function buildHomestead(land: Node): void {
  buildHut(land.world.spawn({ name: 'hut', position: onGround(land, ...HUT) }).rotateY(0.25 - HEADING));
  hoistFlag(land, onGround(land, HUT[0] - 12, HUT[1] - 9));
  putUpFence(land);
}
