// The tip of the sand bar, where you start.
import { Random, type Vec2, type Vec3, type World } from 'cyclorama';
import { groundAt, onGround, START } from './land.ts';
import { between, type Finish, finish, Mason, shaded } from './mason.ts';
import { noise } from './noise.ts';
import { palm } from './palms.ts';
import { barrel, crate, DRIFTWOOD, kindle, lantern, rope, rowingBoat, TARRED } from './props.ts';
import { boulder, ROCK } from './rocks.ts';

const [WRACK, GRASS, STRAW] = ['#54452c', '#66743f', '#a59a6a'].map((color) => finish('leaf', color));
const PEBBLES = ['#d8d0be', '#8a8274', '#b5a892'].map((color) => finish('rock', color));

// biome-ignore format: a table
const PALMS: [x: number, z: number, height: number, turn: number, lean: number][] = [
  [-111, 37, 9, 3.3, 3.4], [-107.5, 37.6, 12, 2.6, 2], [-102, 36, 8, 3.2, 1.6],
  [-98, 44, 11, 1, 2], [-118, 51, 10, 0, 3], [-92, 41, 9, 2.5, 2.4],
];
// biome-ignore format: a table
const ROCKS: [x: number, z: number, radius: number][] = [
  [-124.5, 22, 1.15], [-122.9, 21.6, 0.8], [-125.6, 23.4, 0.7], [-100, 25, 1.2], [-98, 25.5, 0.7],
];

// biome-ignore format: a table
const TUSSOCKS: Vec2[] = [[-124.3, 38.9], [-123.6, 38.7], [-122.4, 38.6]];

/** Thin blades that arch out from one root. */
function tussock(
  mason: Mason,
  random: Random,
  root: Vec3,
  blades: number,
  height: number,
  looks: Finish[],
  droop: number,
): void {
  for (let i = 0; i < blades; i++) {
    const [tall, out] = [height * random.range(0.5, 1), droop * random.range(droop > 1 ? 0.4 : 0.1, 1)];
    const look = { ...looks[0], color: between(looks[0].color, looks[looks.length - 1].color, random.next() ** 2) };
    const pointAt = (u: number, v: number): Vec3 => [
      (u - 0.5) * 0.022 * (1 - v * v),
      (tall * v * (1 - 0.35 * Math.min(out, 2) * v)) / Math.max(out, 1),
      0.05 * Math.min(out, 2) + tall * Math.min(out, 1) * v * v,
    ];
    const vary = (_: number, v: number): Finish => ({
      ...shaded(look, 0.5 + 0.8 * v),
      life: (0.25 * v * v) / droop ** 3,
    });
    mason.at(root, random.range(0, 7), () => mason.sheet(1, 2, pointAt, look, { both: true, vary }));
  }
}

/** Weed and shells along the last high water, and grass above it. */
function strew(mason: Mason, random: Random): void {
  for (let i = 0; i < 11000; i++) {
    const [x, z] = [START[0] + random.range(-8, 36), START[1] + random.range(-16, 11)];
    const [y, lot] = [groundAt(x, z), random.next()];
    const offTide = Math.abs(y - 0.72 - 0.3 * noise(x / 3, z / 3));
    if (offTide < 0.035 && lot < 0.8) tussock(mason, random, [x, y, z], 7, 0.22, [WRACK], 12);
    else if (y > 0.2 && lot < (offTide < 0.1 ? 0.1 : 0.012))
      boulder(mason, [x, y, z], random.range(0.02, 0.06), random.pick(PEBBLES));
    else if (y > 1.3 && x > START[0] + 7 && lot > 0.9 && noise(x / 2.5, z / 2.5) > 0.12)
      tussock(mason, random, [x, y - 0.05, z], 26, 0.75, [GRASS, STRAW], 1);
  }
}

function camp(mason: Mason, [x, z]: Vec2): void {
  const hearth = onGround(x, z);
  for (let i = 0; i < 9; i++) {
    const stone = onGround(x + 0.7 * Math.sin(0.7 * i), z + 0.7 * Math.cos(0.7 * i), 0.04);
    boulder(mason, stone, 0.17, ROCK);
    if (i % 2) mason.tube([stone, [x, hearth[1] + 0.4, z]], 0.06, TARRED, 5);
  }
  kindle(mason.node, hearth, 1, 8);
  mason.tube([onGround(x - 2, z + 2, 0.15), onGround(x + 0.6, z + 2.6, 0.15)], 0.2, DRIFTWOOD, 7);
}

export function dressBeach(world: World): void {
  const random = new Random('beach');
  Mason.build(world.spawn({ name: 'sand bar' }), (mason) => {
    for (const [x, z, height, turn, lean] of PALMS) palm(mason, random, onGround(x, z), height, turn, lean, 34);
    mason.at(onGround(-117, 32.4, 0.17), [-0.1, -0.5, 0.27], () => {
      rowingBoat(mason, finish('planks', '#5f7478'));
      const [stem, stake] = [mason.placed([0, 0.85, 2.5]), onGround(-121.6, 36.2, 0.25)];
      Mason.build(mason.node, (loose) => {
        rope(loose, stem, stake, 0.25, 0.02);
        loose.tube([onGround(stake[0], stake[2], -0.2), onGround(stake[0] - 0.1, stake[2], 0.6)], 0.045, DRIFTWOOD, 5);
      });
    });
    barrel(mason, onGround(-113.5, 35.2, -0.08));
    barrel(mason, onGround(-112.6, 34.6, -0.1), 0.7);
    lantern(mason, onGround(-113.5, 35.2, 0.84), 1, 2);
    crate(mason, onGround(-112.6, 36.2, -0.08), 0.8, 0.4);
    mason.at(onGround(-113.6, 36.9, 0.2), [1.5, 0.5, 0], () => barrel(mason, [0, -0.45, 0], 0.85));
    for (const [x, z] of TUSSOCKS) tussock(mason, random, onGround(x, z, -0.03), 70, 0.8, [GRASS, STRAW], 1);
    for (const [x, z, radius] of ROCKS) boulder(mason, onGround(x, z, 0.3 * radius), radius, ROCK);
    camp(mason, [-119, 45]);
    strew(mason, random);
  });
}
