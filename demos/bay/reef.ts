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
const CORALS = ['#c9a45a', '#b9794e', '#9aa05a', '#b0708a', '#d0b98a'].map((color) => finish('coral', color));
const FANS = ['#8a4f9a', '#c25a3a', '#d0a040'].map((color) => finish('leaf', color));
const WEED = finish('leaf', '#5f7a30');
const FISH = ['#f0c828', '#3a6ad8', '#d8dde0'].map((color) => finish('leaf', color, 1));

function staghorn(mason: Mason, random: Random, from: Vec3, length: number, look: Finish, depth: number): void {
  for (let i = 0; i < (depth === 2 ? 5 : 2); i++) {
    const to: Vec3 = [
      from[0] + length * random.range(-0.8, 0.8),
      from[1] + length * random.range(0.4, 1),
      from[2] + length * random.range(-0.8, 0.8),
    ];
    mason.tube([from, to], (t) => 0.018 * (depth + 1.6 - t), shaded(look, 1.35 - 0.3 * depth), 3);
    if (depth > 0) staghorn(mason, random, to, 0.72 * length, look, depth - 1);
  }
}

/** A tuft of weed, or with a `spread` in one plane, a sea fan. */
function tuft(mason: Mason, random: Random, height: number, look: Finish, isFan: boolean): void {
  for (const share of steps(isFan ? 14 : 6)) {
    const [lean, tall] = [isFan ? 2 * share - 1 : random.range(-0.4, 0.4), height * random.range(0.75, 1)];
    const pointAt = (u: number, v: number): Vec3 => [
      tall * v * Math.sin(lean * (0.6 + 0.4 * v)) + (u - 0.5) * 0.07 * Math.sin(Math.PI * lerp(0.15, 0.95, v)),
      tall * v * Math.cos(lean * 0.8),
      0.12 * v * v,
    ];
    mason.at([0, 0, 0], isFan ? 0 : 7 * share, () =>
      mason.sheet(1, 3, pointAt, look, {
        both: true,
        vary: (_, v) => ({ ...shaded(look, 0.5 + 0.7 * v), life: 0.5 * v * v }),
      }),
    );
  }
}

function fish(mason: Mason, look: Finish): void {
  const pointAt = (u: number, v: number): Vec3 => {
    const girth = [0, 0.055, 0.075, 0.055, 0.012, 0.07][Math.round(5 * v)];
    return [(v < 1 ? 0.35 * girth : 0) * Math.cos(2 * Math.PI * u), girth * Math.sin(2 * Math.PI * u), 0.3 * v];
  };
  mason.sheet(4, 5, pointAt, look);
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
        else if (i % 8 < 4) staghorn(mason, random, foot, 0.5, random.pick(CORALS), 2);
        else
          mason.at(foot, round, () =>
            tuft(mason, random, random.range(0.7, 1.3), i % 8 < 5 ? random.pick(FANS) : WEED, i % 8 < 5),
          );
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
