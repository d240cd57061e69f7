// Small things that town, fort and ships all have.
import { Light, type Node, type Vec3 } from 'cyclorama';
import { Emitter, spawnEmitters } from 'cyclorama/particles';
import { between, type Finish, finish, type Mason, shaded, steps } from './mason.ts';

export const OAK = finish('timber', '#62523f');
export const TARRED = finish('timber', '#38312b');
export const DRIFTWOOD = finish('timber', '#857662');
export const BOARDS = finish('planks', '#8d7c64');
export const IRON = finish('iron', '#323236');
export const ROPE = finish('timber', '#33291f');
export const STONE = finish('ashlar', '#b0a48c');
const STAVES = finish('timber', '#77644c');
const FLAME = finish('lamp', '#b09a68', 0.55);

/** The wind that flags and ships at anchor lie to: where it blows from, clockwise from north. */
export const TRADE_WIND = 2.6;

export function barrel(mason: Mason, foot: Vec3, shade = 1): void {
  // biome-ignore format: one shape a line
  mason.lathe(foot, [[0.28, 0], [0.35, 0.28], [0.35, 0.62], [0.28, 0.9], [0.27, 0.87], [0, 0.87]], shaded(STAVES, shade), 9);
  // biome-ignore format: one shape a line
  for (const y of [0.22, 0.62]) mason.lathe(foot, [[0.358, y], [0.358, y + 0.06]], IRON, 9);
}

export function crate(mason: Mason, foot: Vec3, side: number, turn: number): void {
  mason.at(foot, turn, () => {
    mason.box([0, 0, 0], [side, side * 0.8, side], shaded(BOARDS, 0.7 + 0.4 * side));
    for (const x of [-0.4, 0.4]) mason.box([x * side, 0, 0], [0.1, side * 0.8 + 0.03, side + 0.06], OAK);
  });
}

/** With `candela` it lights what is near. By day the sky's exposure hides that. */
export function lantern(mason: Mason, foot: Vec3, size = 1, candela = 0): void {
  const build = (): void => {
    mason.box([0, 0, 0], [0.17, 0.32, 0.17], FLAME, -0.035);
    mason.box([0, 0.32, 0], [0.32, 0.16, 0.32], IRON, 0.13);
    mason.box([0, -0.04, 0], [0.2, 0.04, 0.2], IRON);
    if (!candela) return;
    const light = Light({ color: '#ffb46e', intensity: candela, range: 9 * Math.sqrt(candela) });
    mason.node.world.spawn({ name: 'lantern', parent: mason.node, position: mason.placed([0, 0.16, 0]) }, light);
  };
  mason.at(foot, 0, build, size);
}

export function lampPost(mason: Mason, [x, y, z]: Vec3): void {
  mason.box([x, y - 0.3, z], [0.16, 3.7, 0.16], TARRED);
  mason.box([x - 0.4, y + 3.2, z], [0.9, 0.09, 0.09], TARRED);
  lantern(mason, [x - 0.7, y + 2.6, z], 1.25, 7);
}

/** It points along +Z. */
export function cannon(mason: Mason, foot: Vec3, turn: number): void {
  mason.at(foot, turn, () => {
    mason.box([0, 0.15, -0.2], [0.62, 0.5, 1.3], finish('planks', '#6e2f22'));
    mason.at([0, 0.75, -0.9], [Math.PI / 2 - 0.07, 0, 0], () => {
      // biome-ignore format: one shape a line
      mason.lathe([0, 0, 0], [[0, -0.2], [0.07, -0.1], [0.22, 0], [0.2, 0.9], [0.13, 2.4], [0.17, 2.55], [0.08, 2.56], [0, 2.2]], IRON, 8);
    });
    for (const z of [-0.65, 0.25]) {
      // biome-ignore format: one shape a line
      mason.at([0, 0.2, z], [0, 0, Math.PI / 2], () => mason.lathe([0, 0, 0], [[0, -0.42], [0.2, -0.42], [0.2, 0.42], [0, 0.42]], OAK, 8));
    }
  });
}

export function rope(mason: Mason, from: Vec3, to: Vec3, sag = 0, radius = 0.025): void {
  const path = steps(sag ? 5 : 1).map((t): Vec3 => {
    const [x, y, z] = between(from, to, t);
    return [x, y - 4 * sag * t * (1 - t), z];
  });
  mason.tube(path, radius, ROPE, 3);
}

const [RED, WHITE] = ['#a03a30', '#e6dfd0'].map((color) => finish('canvas', color));

/** It streams along +Z from the top of its hoist: a red ensign, or a pennant if it is long. */
export function flag(mason: Mason, [x, y, z]: Vec3, length: number, height: number): void {
  const isPennant = length > 3 * height;
  const patch = (u0: number, u1: number, v0: number, v1: number, look: Finish): void => {
    const pointAt = (across: number, down: number): Vec3 => {
      const [u, v] = [u0 + (u1 - u0) * across, v0 + (v1 - v0) * down];
      const drop = v * height * (isPennant ? 1 - 0.9 * u : 1) + 0.22 * length * u * u;
      return [x + 0.09 * length * Math.sqrt(u) * Math.sin(9 * u - 2.5 * v), y - drop, z + 0.92 * length * u];
    };
    const vary = (across: number): Finish => ({ ...look, life: u0 + (u1 - u0) * across });
    mason.sheet(Math.ceil(14 * (u1 - u0)), 1, pointAt, look, { both: true, vary });
  };
  const [us, vs] = [[0, 0.16, 0.24, 0.4, 1], isPennant ? [0, 1] : [0, 0.2, 0.3, 0.5, 1]];
  for (let i = 0; i < 4; i++)
    for (let j = 0; j < vs.length - 1; j++)
      patch(us[i], us[i + 1], vs[j], vs[j + 1], i % 2 === 0 && j % 2 === 0 ? WHITE : RED);
}

/** It is 5 m long, points along -Z, and floats at y = 0. */
export function rowingBoat(mason: Mason, paint: Finish): void {
  const pointAt = (t: number, round: number): Vec3 => {
    const [angle, fullness] = [Math.PI * (round - 0.5), Math.sin(Math.PI * (0.002 + 0.996 * t)) ** 0.6];
    const rail = 0.5 + 1.1 * (t - 0.45) ** 2;
    const sunk = Math.cos(angle) ** 0.7;
    return [0.85 * fullness * Math.sin(angle), rail - (rail + 0.2) * sunk, (2.5 - 5 * t) * (1 - 0.12 * sunk)];
  };
  mason.sheet(12, 8, pointAt, paint);
  mason.sheet(12, 8, (t, round) => pointAt(1 - t, round), shaded(BOARDS, 0.6));
  for (const t of [0.15, 0.27, 0.39, 0.5, 0.61, 0.73, 0.85])
    mason.tube(
      steps(8).map((round): Vec3 => between(pointAt(t, round), [0, 0.5, pointAt(t, round)[2]], 0.05)),
      0.03,
      OAK,
      3,
    );
  for (const t of [0, 1])
    mason.tube([...steps(4).map((v) => pointAt(t, 0.5 - v / 2)), [0, 1, 2.55 - 5.1 * t]], 0.05, OAK);
  for (const round of [0, 1])
    mason.tube(
      steps(12).map((t) => pointAt(t, round)),
      0.05,
      OAK,
    );
  mason.box([0, 0.06, 0], [1.05, 0.04, 2.6], BOARDS);
  for (const z of [-1.2, 0, 1.2]) mason.box([0, 0.36, z], [z ? 1.3 : 1.6, 0.04, 0.26], BOARDS);
  // biome-ignore format: one shape a line
  for (const x of [-0.3, 0.45]) mason.tube([[x, 0.44, 1.5], [0.5 * x, 0.62, -2]], 0.03, DRIFTWOOD);
}

export function kindle(parent: Node, position: Vec3, scale: number, candela: number): void {
  const { world } = parent;
  const fire = world.spawn({ name: 'fire', parent, position, scale });
  // Each kind of particle is a draw, and soft edges need a copy of the view's depth.
  for (const part of spawnEmitters(fire, { preset: 'fire', windShare: 0.1 })) {
    if (part.name === 'flames') part.set(Emitter, { soft: 0, rate: 30 });
    else part.destroy();
  }
  const glow = Light({ color: '#ffab66', intensity: candela, range: 8 * Math.sqrt(candela) });
  world.spawn({ name: 'firelight', parent, position: [position[0], position[1] + 0.7 * scale, position[2]] }, glow);
}
