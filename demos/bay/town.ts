// Streets of houses, the church, and the quay with its jetties.
import { Random, type Vec3, type World } from 'cyclorama';
import { Walkable } from 'cyclorama/physics';
import { gabledRoof, house } from './houses.ts';
import { groundAt, onGround, QUAY, TOWN } from './land.ts';
import { finish, Mason, shaded } from './mason.ts';
import { palm } from './palms.ts';
import { BOARDS, barrel, crate, DRIFTWOOD, flag, lampPost, OAK, rope, STONE, TARRED, TRADE_WIND } from './props.ts';

const CHURCH = { x: 66, z: -128 };
/** Where each row of houses has its fronts, which face the harbour. */
const ROWS = [15, 37, 59, 81, 103, 125];
const LANES = [-84, -142, -204];
const LIMESTONE = finish('ashlar', '#cbbfa4');
const LEAD = finish('shingles', '#5a6264');

function row(mason: Mason, random: Random, x: number): void {
  const isFirst = x === ROWS[0];
  for (let z = TOWN.south - random.range(0, 6); z > TOWN.north; ) {
    const width = random.next() < 0.55 ? random.range(6, 8.4) : random.range(9, 13);
    const middle = z - width / 2;
    const lane = LANES.find((at) => z > at - 3 && z - width < at + 3);
    z = lane === undefined ? z - width - 0.05 : lane - 3;
    if (lane !== undefined || (Math.abs(x - CHURCH.x - 4) < 20 && Math.abs(middle - CHURCH.z) < 13)) continue;
    if (random.next() < (isFirst ? 0.04 : 0.14)) {
      for (const [dx, dz] of [
        [3, 1],
        [7, -1.5],
      ])
        palm(mason, random, onGround(x + dx, middle + dz), random.range(12, 18), random.range(0, 6), 2, 9);
      continue;
    }
    const front = x + random.range(-1.2, 1.2);
    const floors = random.pick(x < 70 ? [2, 3, 3, 3, 4] : [2, 2, 3]);
    mason.at([front, groundAt(front, middle) + 0.2, middle], -Math.PI / 2 + random.range(-0.03, 0.03), () =>
      house(mason, random, width, random.range(9, 12.5), floors, x < 45),
    );
  }
}

function lancet(mason: Mason, x: number, y: number, z: number, width: number, height: number): void {
  const outline = (grow: number, out: number): Vec3[] =>
    // biome-ignore format: one shape a line
    [[-1, 0], [1, 0], [1, 0.72], [0.6, 0.9], [0, 1], [-0.6, 0.9], [-1, 0.72]].map(([u, v]) => [x + u * (width / 2 + grow), y - grow + v * (height + 2 * grow), z + out]);
  mason.face(outline(0.22, 0.04), shaded(LIMESTONE, 1.2));
  mason.face(outline(0, 0.08), finish('planks', '#26221e'));
}

function church(mason: Mason): void {
  mason.box([0, -3, -17], [12, 14, 26], LIMESTONE);
  mason.at([0, 11, -17], 0, () => gabledRoof(mason, 12, 26, 7, LEAD, LIMESTONE));
  for (const [low, high, side] of [
    [-3, 12, 8.6],
    [12, 21, 8],
    [21, 29, 7.4],
  ]) {
    mason.box([0, low, 0], [side, high - low, side], LIMESTONE);
    mason.box([0, high - 0.3, 0], [side + 0.5, 0.45, side + 0.5], STONE);
  }
  for (let quarter = 0; quarter < 4; quarter++) {
    mason.at([0, 0, 0], (quarter * Math.PI) / 2, () => {
      for (const x of [-1.3, 1.3]) lancet(mason, x, 22.6, 3.7, 1.3, 4.4);
      lancet(mason, 0, 14.5, 4, 1.2, 3.4);
      mason.box([4, -3, 4], [2.2, 24, 2.2], LIMESTONE, 0.55);
      for (const x of [-2, 0, 2]) mason.box([x, 29, 3.55], [1.1, 1.2, 0.45], LIMESTONE);
      mason.box([3.5, 29, 3.5], [0.9, 1.7, 0.9], LIMESTONE);
      mason.box([3.5, 30.7, 3.5], [0.9, 2.2, 0.9], LIMESTONE, 0.43);
    });
  }
  lancet(mason, 0, 0, 4.3, 2.6, 5);
  // biome-ignore format: one shape a line
  mason.lathe([0, 29, 0], [[2.6, 0], [2.5, 1.5], [1.7, 3], [1.1, 3.6], [1.05, 5.6], [1.4, 5.8], [0.7, 7], [0.15, 8.4], [0, 12]], LEAD, 8);
  for (const side of [-1, 1]) {
    mason.at([0, 0, -17], (side * Math.PI) / 2, () => {
      for (const x of [-9, -3, 3, 9]) lancet(mason, x, 4, 6, 2, 5.5);
      for (const x of [-12, -6, 0, 6, 12]) mason.box([x, -3, 6.4], [1.2, 12, 2], LIMESTONE, 0.3);
    });
  }
}

function cargo(mason: Mason, random: Random, [x, y, z]: Vec3, reach: number): void {
  for (let i = 0; i < 4; i++) {
    const foot: Vec3 = [x + random.range(-reach, reach), y, z + (i - 1.5) * 0.95];
    if (random.next() < 0.6) barrel(mason, foot, random.range(0.7, 1.2));
    else crate(mason, foot, random.range(0.7, 1.2), random.range(0, 3));
  }
}

function crane(mason: Mason, [x, y, z]: Vec3): void {
  const tip: Vec3 = [x - 5.5, y + 9, z + 1.5];
  mason.box([x, y, z], [0.45, 7, 0.45], TARRED);
  // biome-ignore format: one shape a line
  for (const [from, to] of [[[x + 2.5, y + 5.2, z - 0.7], tip], [[x, y + 2.5, z], [x - 3, y + 7.8, z + 0.8]], [[x + 2, y, z + 1.6], [x, y + 4, z]], [[x + 2, y, z - 1.6], [x, y + 4, z]]] as Vec3[][])
    mason.tube([from, to], 0.19, OAK);
  rope(mason, tip, [tip[0], y + 3.4, tip[2]], 0, 0.04);
  crate(mason, [tip[0], y + 2.5, tip[2]], 1.2, 0.5);
}

function jetty(mason: Mason, random: Random, z: number, length: number): void {
  const y = QUAY.height;
  mason.at([-length / 2, 0, z], Math.PI / 2, () => mason.box([0, y - 0.16, 0], [4, 0.15, length], BOARDS));
  for (let x = -2; x > -length - 1; x -= 3) {
    for (const side of [-2, 2]) {
      const head: Vec3 = [x + random.range(-0.15, 0.15), y + random.range(0.1, 1.1), z + side];
      mason.tube(
        [[x, -9, z + 1.15 * side], head, head.with(1, head[1] + 0.04) as unknown as Vec3],
        (t) => (t < 1 ? 0.19 : 0),
        DRIFTWOOD,
        6,
      );
    }
    // biome-ignore format: one shape a line
    mason.tube([[x, 0.2, z - 2], [x, y - 0.3, z + 2]], 0.1, OAK);
  }
  for (const side of [-1.9, 1.9]) mason.box([-length / 2, y - 0.5, z + side], [length, 0.34, 0.25], OAK);
  cargo(mason, random, [-0.6 * length, y, z], 0.6);
  lampPost(mason, [1 - length, y, z + 1.6]);
}

function quay(mason: Mason, random: Random): void {
  const { north, south, height } = QUAY;
  const middle = (north + south) / 2;
  mason.box([3.6, -8, middle], [9.6, 7.7 + height, south - north], shaded(STONE, 0.75), 0.5);
  mason.box([4.5, height - 0.3, middle], [11, 0.3, south - north], finish('paving', '#9b9078'));
  for (let z = south - 3; z > north; z -= 4.5) {
    // biome-ignore format: one shape a line
    mason.tube([[-1.3, -3, z], [-1.1, height + random.range(0, 0.6), z]], 0.17, TARRED, 5);
    if (random.next() < 0.4) cargo(mason, random, [random.range(1.5, 4), height, z], 1);
  }
  for (let z = south - 16; z > north; z -= 30) lampPost(mason, [8, height, z]);
  for (const z of [-52, -124, -192]) crane(mason, [1.5, height, z]);
  for (const [z, length] of [
    [-58, 23],
    [-116, 29],
    [-160, 20],
    [-228, 32],
  ])
    jetty(mason, random, z, length);
  mason.tube(
    [
      [3, height, -96],
      [3, 19, -96],
    ],
    0.11,
    DRIFTWOOD,
    5,
  );
  mason.at([3, 19, -96], -TRADE_WIND, () => flag(mason, [0, 0, 0], 3.6, 2.2));
}

export function buildTown(world: World): void {
  const random = new Random('Port Royal');
  // It stops boats too.
  Mason.build(world.spawn({ name: 'waterfront' }, Walkable()), (mason) => quay(mason, random.fork('quay')));
  Mason.build(world.spawn({ name: 'town' }), (mason) => {
    for (const x of ROWS) {
      mason.cut();
      row(mason, random.fork(`row ${x}`), x);
    }
    mason.at(onGround(CHURCH.x, CHURCH.z), -Math.PI / 2, () => church(mason));
    for (const x of ROWS.slice(1, 4)) for (const z of LANES) lampPost(mason, onGround(x - 4, z));
  });
}
