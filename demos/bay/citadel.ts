// Fort Charles. Its gate is a portal to a vault in a sector of its own, whose far door comes out on the ramparts.
import { Environment, type Node, Portal, Sector, type Vec2, type Vec3, type World } from 'cyclorama';
import { Walkable } from 'cyclorama/physics';
import { gabledRoof } from './houses.ts';
import { FORT } from './land.ts';
import { between, type Finish, finish, Mason, shaded, steps } from './mason.ts';
import { noise } from './noise.ts';
import {
  BOARDS,
  barrel,
  cannon,
  crate,
  DRIFTWOOD,
  flag,
  IRON,
  kindle,
  lantern,
  OAK,
  STONE,
  TRADE_WIND,
} from './props.ts';
import { boulder, ROCK } from './rocks.ts';

const BRICK = finish('brick', '#866d5f');
const RUBBLE = finish('ashlar', '#918a7b');
const PAVING = finish('paving', '#9b9078');
/** Half its side, the height of its ramparts, and how far its walls lean in on the way. */
const [HALF, HIGH, BATTER] = [19, 4.6, 1.5];
const DOOR = { half: 1.2, spring: 2.2 };
const VAULT = { half: 4.5, spring: 2.8, bays: 5, bay: 5 };

const doorway = (grow = 0): Vec2[] => [
  [DOOR.half + grow, 0],
  ...steps(12).map(
    (t): Vec2 => [(DOOR.half + grow) * Math.cos(Math.PI * t), DOOR.spring + (DOOR.half + grow) * Math.sin(Math.PI * t)],
  ),
  [-DOOR.half - grow, 0],
];

/** A stone surround that faces +Z, with a dark opening for a portal to lie in. */
function archway(mason: Mason): void {
  const [inner, outer] = [doorway(), doorway(0.55)];
  const at = ([x, y]: Vec2, z: number): Vec3 => [x, y, z];
  for (let i = 1; i < inner.length; i++) {
    const look = shaded(STONE, i % 2 ? 1.1 : 0.85);
    mason.face([at(inner[i - 1], 0.3), at(outer[i - 1], 0.3), at(outer[i], 0.3), at(inner[i], 0.3)], look);
    mason.face([at(inner[i - 1], 0), at(inner[i - 1], 0.3), at(inner[i], 0.3), at(inner[i], 0)], look);
    mason.face([at(outer[i - 1], 0.3), at(outer[i - 1], 0), at(outer[i], 0), at(outer[i], 0.3)], look);
  }
}

/** One run of wall, from left to right as seen from outside. */
function curtain(mason: Mason, foot: readonly Vec2[], head: readonly Vec2[], isArmed: boolean): void {
  const length = Math.hypot(head[1][0] - head[0][0], head[1][1] - head[0][1]);
  const along = ([a, b]: readonly Vec2[], y: number, u: number): Vec3 => between([a[0], y, a[1]], [b[0], y, b[1]], u);
  const band = (low: number, high: number, look: Finish): void => {
    const vary = (_u: number, v: number, [x, y, z]: Vec3): Finish =>
      shaded(
        look,
        (0.95 + 0.9 * noise(0.9 * (x + z), 0.12 * y) + 0.8 * noise(0.2 * (x - z), 0.4 * y)) * (1 - 0.35 * v ** 4),
      );
    const pointAt = (u: number, v: number): Vec3 =>
      between(along(foot, -5, u), along(head, HIGH, u), low + (high - low) * v);
    mason.sheet(Math.ceil(1.5 * length), 4, pointAt, look, { vary });
  };
  band(0, 0.72, RUBBLE);
  band(0.72, 1, BRICK);
  // Quoins.
  for (const [i, v] of steps(14).entries()) {
    const [x, y, z] = between(along(foot, -5, 0), along(head, HIGH, 0), v);
    mason.box([x, y - 0.6, z], [i % 2 ? 0.5 : 0.95, 0.66, i % 2 ? 0.95 : 0.5], shaded(STONE, 1 + noise(i, length)));
  }
  mason.tube([along(head, HIGH, 0), along(head, HIGH, 1)], 0.22, STONE, 6);
  const merlons = Math.max(Math.round(length / 3.6), 1);
  mason.at(along(head, HIGH, 0), Math.atan2(head[0][1] - head[1][1], head[1][0] - head[0][0]), () => {
    mason.box([length / 2, 0, -0.5], [length, 0.55, 1], BRICK);
    for (let i = 0; i <= merlons; i++) {
      const [left, right] = [
        Math.max(((i - 0.5) * length) / merlons + 0.65, 0),
        Math.min(((i + 0.5) * length) / merlons - 0.65, length),
      ];
      mason.box(
        [(left + right) / 2, 0.55, -0.5],
        [right - left, 1.05, 1],
        shaded(BRICK, 1.1 + 0.4 * noise(i * 3, length)),
      );
      mason.box([(left + right) / 2, 1.6, -0.5], [right - left + 0.1, 0.16, 1.12], STONE);
      if (isArmed && i < merlons) cannon(mason, [right + 0.65, 0.1, -0.9], 0);
    }
  });
}

/** A side and the bastion at its right end. The side faces +Z. */
function front(mason: Mason, isArmed: boolean): void {
  const trace = (out: number): Vec2[] => {
    const [side, neck, shoulder, tip] = [HALF + out, HALF - 6 - out, HALF + 4 + out, HALF + 7 + 1.3 * out];
    // biome-ignore format: one shape a line
    return [[-neck, side], [neck, side], [neck, shoulder], [tip, tip], [shoulder, neck], [side, neck]];
  };
  const [foot, head] = [trace(BATTER * 1.4), trace(0)];
  for (let i = 1; i < head.length; i++)
    curtain(mason, foot.slice(i - 1, i + 1), head.slice(i - 1, i + 1), isArmed && i !== 2 && i !== 5);
  const onTop = ([x, z]: Vec2): Vec3 => [x, HIGH, z];
  mason.face(head.slice(1).map(onTop), PAVING);
  mason.face(([head[0], head[1], head[5], [0, 0]] as Vec2[]).map(onTop), PAVING);
  // A sentry box hangs on the bastion's point.
  // biome-ignore format: one shape a line
  mason.lathe(onTop(head[3]), [[0, -2], [0.6, -1.2], [1.15, -0.1], [1.15, 0.1], [1, 0.15], [1, 2.4], [1.2, 2.5], [1, 3], [0.55, 3.5], [0.12, 3.7], [0, 4.3]], STONE);
  for (const turn of [-0.5, 0.785, 2.07])
    mason.at(onTop(head[3]), turn, () => mason.wall(-0.13, 0.13, 1.1, 2, 1.01, shaded(IRON, 0.3)));
}

function buildVault(mason: Mason): void {
  const { half, spring, bays, bay } = VAULT;
  const length = bays * bay;
  const arc = (t: number, radius: number, z: number): Vec3 => [
    radius * Math.cos(Math.PI * t),
    spring + 0.75 * radius * Math.sin(Math.PI * t),
    z,
  ];
  mason.box([0, -0.3, -length / 2], [2 * half + 1, 0.3, length + 4], PAVING);
  mason.sheet(bays, 16, (u, v) => arc(v, half, length * (u - 1)), BRICK);
  for (const [z, turn] of [
    [0, Math.PI],
    [-length, 0],
  ]) {
    mason.at([0, 0, z], turn, () => {
      mason.wall(-half, half, 0, spring + half, -0.02, STONE);
      archway(mason);
    });
  }
  for (const side of [-1, 1])
    mason.at([side * half, 0, -length / 2], (-side * Math.PI) / 2, () =>
      mason.wall(-length / 2, length / 2, 0, spring, 0, STONE, 0.6),
    );
  for (let i = 0; i <= bays; i++) {
    const z = -i * bay;
    mason.tube(
      steps(16).map((t) => arc(t, half - 0.1, z)),
      0.34,
      STONE,
    );
    for (const side of [-1, 1]) {
      const x = side * (half - 0.25);
      mason.box([x, 0, z], [0.8, spring, 0.8], STONE);
      mason.box([x, spring - 0.2, z], [1, 0.25, 1], STONE);
      if (i === bays) continue;
      if ((i + (side + 1) / 2) % 2 === 0) {
        for (let k = 0; k < 7; k++)
          barrel(mason, [x - side * 0.3, k < 4 ? 0 : 0.9, z - 1.3 - 0.75 * (k < 4 ? k : k - 3.5)]);
      } else if (i % 3 === 1) cannon(mason, [x - side * 1.1, 0, z - 2.5], (-side * Math.PI) / 4);
      else for (const k of [0, 1]) crate(mason, [x - side * 0.6, 0, z - 1.8 - 1.3 * k], 1.15 - 0.3 * k, k + i);
      if (i === 0 || (i + (side + 1) / 2) % 2 === 1) continue;
      const torch: Vec3 = [x - side * 0.8, 2.3, z];
      mason.tube([[x - side * 0.35, 1.7, z], torch], (t) => 0.03 + 0.04 * t, IRON, 6);
      kindle(mason.node, torch, 0.4, 9);
    }
  }
  mason.box([2.2, 0.75, -12], [1.1, 0.08, 2.6], BOARDS);
  for (const z of [-11, -13]) mason.box([2.2, 0, z], [0.8, 0.75, 0.12], OAK);
  lantern(mason, [2.2, 0.87, -11.6]);
}

function join(parent: Node, name: string, position: Vec3, vault: Node, z: number, turn: number): void {
  const { world } = parent;
  const outline = doorway();
  const outer = world.spawn({ name, parent, position }).rotateY(Math.PI / 2);
  const inner = world
    .spawn({ name: `${name}, inside`, parent: vault, position: [0, 0, z] }, Portal({ outline, exit: outer }))
    .rotateY(turn);
  outer.add(Portal({ outline, exit: inner }));
}

/** Returns the vault's sector. */
export function buildCitadel(world: World): Node {
  const [gate, stairs]: Vec3[] = [
    [HALF + 3.5, 0.05, 0],
    [5.52, HIGH, 0],
  ];
  const fort = Mason.build(world.spawn({ name: 'Fort Charles', position: FORT }, Walkable()), (mason) => {
    for (let quarter = 0; quarter < 4; quarter++)
      mason.at([0, 0, 0], (quarter * Math.PI) / 2, () => front(mason, quarter !== 1));
    mason.box([gate[0] - 2.52, -1, 0], [5, HIGH + 1.5, 7], STONE);
    for (let i = 0; i < 46; i++) {
      const [x, z] = [-HALF - 9 + 5 * noise(i, 3) + (Math.abs(i - 23) < 10 ? 5 : 0), 1.25 * (i - 23)];
      boulder(mason, [x, -2.6, z], 1.1 + 1.3 * noise(7, i), ROCK);
    }
    mason.box([gate[0] + 0.5, -0.5, 0], [3, 0.55, 4], PAVING);
    const whitewash = finish('plaster', '#ddd3bc');
    mason.box([1, HIGH, 0], [9, 5, 15], whitewash);
    mason.at([1, HIGH + 5, 0], 0, () => gabledRoof(mason, 9, 15, 4, finish('pantiles', '#86604a'), whitewash));
    mason.at([-3.5, HIGH, 0], -Math.PI / 2, () => {
      for (const x of [-5.5, -2, 2, 5.5])
        mason.wall(x - 0.55, x + 0.55, 2.3, 4, 0.03, finish('window', '#8a8274', 0.8));
    });
    for (const at of [gate, stairs]) {
      mason.at(at, Math.PI / 2, () => {
        archway(mason);
        for (const x of [-2.3, 2.3]) lantern(mason, [x, 2.5, 0.45], 1.4, x > 0 ? 5 : 0);
      });
    }
    mason.tube(
      [
        [-12, HIGH, -10],
        [-12, HIGH + 17, -10],
      ],
      (t) => 0.2 - 0.11 * t,
      DRIFTWOOD,
      6,
    );
    mason.at([-12, HIGH + 17, -10], -TRADE_WIND, () => flag(mason, [0, 0, 0], 6.5, 4));
    // biome-ignore format: one shape a line
    mason.lathe([12, HIGH, 10], [[0.4, 0], [0.08, 0.2], [0.08, 0.9], [0.6, 1.3], [0, 1.2]], IRON);
    kindle(mason.node, [12, HIGH + 1.25, 10], 1.1, 12);
  });
  const gloom = Environment({ background: 'black', intensity: 0.09 });
  const vault = Mason.build(
    world.spawn({ name: 'vault', position: [FORT[0], 10, FORT[2]] }, Sector(), gloom),
    buildVault,
  );
  join(fort, 'gate', gate, vault, 0, Math.PI);
  join(fort, 'stairs', stairs, vault, -VAULT.bays * VAULT.bay, 0);
  return vault;
}
