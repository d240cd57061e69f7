// Coconut palms that are placed one by one, with a blade for each leaflet.
import type { Random, Vec3 } from 'cyclorama';
import { Vector3 } from 'cyclorama/three';
import { between, type Finish, finish, type Mason, shaded, steps } from './mason.ts';
import { lerp, noise } from './noise.ts';

const BARK = finish('planks', '#8c8274');
const [GREEN, YELLOW, DEAD, NUT] = ['#4d6436', '#7f8446', '#7d6a50', '#6f7a2e'].map((color) => finish('leaf', color));
const FRONDS = 24;

/** It reaches along +Z from the origin. */
function frond(mason: Mason, random: Random, age: number, leaflets: number): void {
  const length = random.range(4, 5) * (age > 0.92 ? 0.7 : lerp(0.75, 1, Math.min(4 * age, 1)));
  const [rise, droop, twist] = [
    lerp(1.4, -0.75, age ** 1.1),
    age > 0.92 ? 0.7 : random.range(0.9, 1.5),
    random.range(-0.9, 0.9),
  ];
  const color = age > 0.92 ? DEAD.color : between(GREEN.color, YELLOW.color, age ** 3 + random.range(0, 0.25));
  const look = (t: number): Finish => ({ pattern: 'leaf', color, life: 0.6 * t * t });
  const spine: Vec3[] = [[0, 0, 0]];
  for (let i = 1; i <= leaflets; i++) {
    const t = i / leaflets;
    const angle = rise - droop * t ** 1.5;
    const ahead = new Vector3(0, Math.sin(angle), Math.cos(angle));
    const [from, to] = [spine[i - 1], new Vector3(...spine[i - 1]).addScaledVector(ahead, length / leaflets).toArray()];
    spine.push(to);
    if (t < 0.14) continue;
    for (const side of [-1, 1]) {
      const reach = 1.05 * Math.sin(Math.PI * lerp(0.12, 0.88, t)) ** 0.7;
      const tip = new Vector3(side, 0.25, 0).applyAxisAngle(ahead, twist * t).addScaledVector(ahead, 0.25 + 0.7 * t);
      tip.y -= 0.45 + 1.1 * age + random.range(-0.14, 0.14);
      const blade: Vec3[] = [
        from,
        to,
        tip
          .setLength(reach)
          .add(new Vector3(...to))
          .toArray(),
      ];
      mason.face(blade, look(t), [0.8, 0.8, 1.25]);
      mason.face(blade.reverse(), look(t), [1.25, 0.8, 0.8]);
    }
  }
  const rib = steps(leaflets > 12 ? 6 : 2).map((t) => spine[Math.round(t * t * leaflets)]);
  mason.tube(rib, (t) => lerp(0.06, 0.012, t), YELLOW, 3, { vary: (_, v) => ({ ...YELLOW, life: look(v * v).life }) });
}

/** Its top stands `lean` metres off its foot, towards `turn`. Far ones need few `leaflets` on a side of a frond. */
export function palm(
  mason: Mason,
  random: Random,
  foot: Vec3,
  height: number,
  turn: number,
  lean: number,
  leaflets: number,
): void {
  mason.at(foot, turn, () => {
    const trunk = steps(leaflets > 12 ? 16 : 5).map((t): Vec3 => [0, t * height - 0.4, lean * Math.sin(1.45 * t)]);
    const top = trunk[trunk.length - 1];
    mason.tube(trunk, (t) => 0.19 - 0.07 * t + 0.17 * Math.exp(-14 * t) + (t > 0.96 ? 0.09 : 0), BARK, 8, {
      vary: (_, v) => shaded(BARK, v > 0.93 ? 0.4 : 0.85 + 0.5 * noise(9 * v, height)),
      uv: ([x, y, z]) => [x + z, 2.7 * y],
    });
    for (let i = 0; i < FRONDS; i++) mason.at(top, i * 2.4, () => frond(mason, random, i / (FRONDS - 1), leaflets));
    for (let i = 0; i < (leaflets > 12 ? 7 : 0); i++) {
      const at: Vec3 = [0.3 * Math.sin(2.4 * i), top[1] - random.range(0.3, 0.65), top[2] + 0.3 * Math.cos(2.4 * i)];
      // biome-ignore format: one shape a line
      mason.lathe(at, [[0, -0.17], [0.12, -0.08], [0.14, 0.05], [0, 0.16]], NUT, 6);
    }
  });
}
