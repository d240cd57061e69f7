// Coral heads, weed and fish round a wreck.
import { Random, type Vec3, type World } from 'cyclorama';
import { hullAt, strake } from './hull.ts';
import { groundAt, onGround, REEF } from './land.ts';
import { type Finish, finish, Mason, shaded, steps } from './mason.ts';
import { lerp } from './noise.ts';
import { cannon } from './props.ts';
import { spar } from './rigging.ts';
import { boulder, ROCK } from './rocks.ts';
import { frigate } from './ships.ts';

/** X and Z from the reef's middle, and the size, of the heads round its viewpoint. */
// biome-ignore format: a table
const NEAREST = [[-5.2, -0.6, 1.1], [-2.4, 3.8, 1], [-4.2, -4, 1.4], [1.5, 3, 1.3], [-3.6, 1.6, 0.45], [-0.5, -1.8, 0.6]];
const CORALS = ['#c9a45a', '#b9794e', '#9aa05a', '#b08a8a', '#d0b98a'].map((color) => finish('coral', color));
const FANS = ['#b070b0', '#e07a50', '#e0b858'].map((color) => finish('leaf', color));
const WEED = finish('leaf', '#7f8f45');
const FISH = ['#f0c828', '#5a8ae8', '#d8dde0'].map((color) => finish('leaf', color, 1));

function staghorn(mason: Mason, random: Random, from: Vec3, length: number, look: Finish, depth: number): void {
  for (let i = 0; i < (depth === 2 ? 5 : 2); i++) {
    const to: Vec3 = [
      from[0] + length * random.range(-0.8, 0.8),
      from[1] + length * random.range(0.4, 1),
      from[2] + length * random.range(-0.8, 0.8),
    ];
    mason.tube(
      [from, to],
      (t) => 0.011 * (depth + 1.6 - t),
      shaded({ ...look, pattern: 'rock' }, 1.35 - 0.3 * depth),
      4,
    );
    if (depth > 0) staghorn(mason, random, to, 0.72 * length, look, depth - 1);
  }
}

function weed(mason: Mason, random: Random, height: number): void {
  for (const share of steps(8)) {
    const [lean, tall, curl] = [random.range(-0.4, 0.4), height * random.range(0.5, 1), random.range(4, 8)];
    const pointAt = (u: number, v: number): Vec3 => [
      tall * v * lean + (u - 0.5) * 0.035 * Math.sin(Math.PI * lerp(0.2, 0.92, v)),
      tall * v,
      0.2 * v * v + 0.04 * Math.sin(curl * v),
    ];
    const vary = (_: number, v: number): Finish => ({ ...shaded(WEED, 0.5 + 0.9 * v), life: 0.4 * v * v });
    mason.at([0, 0, 0], 7 * share, () => mason.sheet(1, 4, pointAt, WEED, { both: true, vary }));
  }
}

/** Twigs that fork in one plane. */
function seaFan(
  mason: Mason,
  random: Random,
  [x, y]: Vec3,
  lean: number,
  length: number,
  look: Finish,
  forks: number,
): void {
  const to: Vec3 = [x + length * Math.sin(lean), y + length * Math.cos(lean), 0];
  const [across, up] = [Math.cos(lean), -Math.sin(lean)].map((way) => way * (0.005 + 0.002 * forks));
  // biome-ignore format: one shape a line
  const twig: Vec3[] = [[x - across, y - up, 0], [x + across, y + up, 0], [to[0] + across, to[1] + up, 0], [to[0] - across, to[1] - up, 0]];
  mason.face(twig, look);
  mason.face(twig.reverse(), look);
  for (const side of forks > 0 ? [-1, 1] : [])
    seaFan(
      mason,
      random,
      to,
      lean + side * random.range(0.15, 0.55),
      length * random.range(0.72, 0.95),
      look,
      forks - 1,
    );
}

function fish(mason: Mason, look: Finish): void {
  const pointAt = (u: number, v: number): Vec3 => {
    const girth = [0, 0.026, 0.042, 0.048, 0.043, 0.027, 0.008, 0.04][Math.round(7 * v)];
    return [(v < 1 ? 0.35 * girth : 0) * Math.cos(2 * Math.PI * u), girth * Math.sin(2 * Math.PI * u), 0.2 * v];
  };
  // Barred, with a dark back.
  const vary = (u: number, v: number): Finish =>
    shaded(look, ([2, 4].includes(Math.round(7 * v)) ? 0.45 : 1.1) * (1 - 0.4 * Math.sin(2 * Math.PI * u)));
  mason.sheet(6, 7, pointAt, look, { vary });
}

function wreck(mason: Mason, random: Random): void {
  const lines = { ...frigate(20, '#6b6a4c', '#6b6a4c'), draught: 1.6 };
  const rotten = finish('timber', '#5c5a40');
  for (const [from, to, high] of [
    [0, 0.25, 1],
    [0.25, 0.78, -0.6],
    [0.78, 1, 1.1],
  ])
    strake(mason, lines, [from, to], -1.6, high, lines.planking, 5);
  for (const t of steps(22).slice(0, -1))
    for (const side of [-1, 1]) {
      const top = random.range(0.6, 2.2);
      mason.tube(
        steps(5).map((v) => hullAt(lines, t, lerp(-1.5, top, v), side, -0.1)),
        0.11,
        rotten,
      );
    }
  mason.tube(
    steps(6).map((v) => hullAt(lines, 1, lerp(-1.6, 3, v), 0)),
    0.2,
    rotten,
  );
  spar(mason, [0, -1.4, 0], [-5, 2.6, 2], 0.3, rotten);
}

export function growReef(world: World): void {
  const random = new Random('reef');
  Mason.build(world.spawn({ name: 'coral' }), (mason) => {
    mason.at(onGround(REEF[0] + 3, REEF[1] - 5, 0.5), [0.04, -2.1, 0.3], () => wreck(mason, random));
    mason.at(onGround(REEF[0] - 1.5, REEF[1] + 0.5, -0.2), [0.1, 0, 0.3], () => cannon(mason, [0, 0, 0], 2));
    for (let head = 0; head < 34; head++) {
      const [turn, away] = [2.4 * head, 4 + 3 * Math.sqrt(head)];
      const [east, south, size] = NEAREST[head] ?? [
        away * Math.sin(turn),
        away * Math.cos(turn),
        random.range(0.9, 1.9),
      ];
      const [x, z] = [REEF[0] + east, REEF[1] + south];
      boulder(mason, onGround(x, z), size, ROCK);
      for (let i = 0; i < (head < NEAREST.length ? 16 : 8); i++) {
        const [out, round] = [random.range(0.1, 1.7), random.range(0, 7)];
        const foot = onGround(
          x + size * out * Math.sin(round),
          z + size * out * Math.cos(round),
          0.58 * size * Math.sqrt(Math.max(1 - out * out, 0)),
        );
        if (i % 8 < 3) boulder(mason, foot, random.range(0.22, 0.5), random.pick(CORALS), 0.3);
        else if (i % 8 < 4) staghorn(mason, random, foot, 0.3, random.pick(CORALS), 2);
        else if (i % 8 < 6 && head < 14)
          mason.at(foot, round, () => seaFan(mason, random, [0, -0.05, 0], 0, 0.17, random.pick(FANS), 6));
        else if (i % 2) mason.at(foot, round, () => weed(mason, random, random.range(0.5, 1)));
      }
      const look = random.pick(FISH);
      for (let i = 0; i < (head < 12 ? 12 : 0); i++) {
        const at: Vec3 = [
          x + random.range(-1.6, 1.6),
          Math.min(groundAt(x, z) + size + random.range(0.4, 1.5), -1),
          z + random.range(-1.6, 1.6),
        ];
        mason.at(at, turn + random.range(-0.3, 0.3), () => fish(mason, look));
      }
    }
  });
}
