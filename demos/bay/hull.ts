// A wooden hull. It points along -Z and floats at y = 0. Places on it go by `t`, from 0 at the stern to 1 at the stem,
// and by a level, which is a height amidships and follows the sheer.
import type { Vec3 } from 'cyclorama';
import { between, type Finish, finish, type Mason, shaded, steps } from './mason.ts';
import { lerp, ramp } from './noise.ts';
import { BOARDS, IRON, lantern, OAK, TARRED } from './props.ts';

export interface Lines {
  readonly length: number;
  readonly beam: number;
  readonly draught: number;
  /** The level of the main deck. */
  readonly deck: number;
  /** How far the stern rises. */
  readonly sheer: number;
  /** From `t` to `t`, and the level of the deck, of each castle. */
  readonly castles: readonly (readonly [number, number, number])[];
  readonly planking: Finish;
  readonly paint: Finish;
}

export const GILT = finish('timber', '#b99a56');
const TALLOW = finish('planks', '#a39a80');
const PORT_LID = finish('planks', '#84402f');
const BULWARK = 0.95;

export function hullAt({ length, beam, draught, sheer }: Lines, t: number, level: number, side: number, out = 0): Vec3 {
  const bilge = 0.12 * beam;
  const below = Math.min(Math.max(bilge - level, 0) / (bilge + draught), 1);
  const plan =
    t < 0.55
      ? lerp(0.62, 1, Math.sin((t / 0.55) * (Math.PI / 2)))
      : Math.sqrt(Math.max(1 - ((t - 0.55) / 0.45) ** 3.2, 0));
  const run = 1 - 0.95 * ramp(t, 0.3, 0) * ramp(level, bilge, -0.4 * draught);
  const section = Math.sqrt(1 - below ** 2.4) * (1 - (0.46 * Math.max(level - bilge, 0)) / beam);
  const rise =
    sheer * (t < 0.55 ? (1 - t / 0.55) ** 2 : 0.55 * ((t - 0.55) / 0.45) ** 2) * ramp(level, -draught, bilge);
  const rake = ramp(t, 0.7, 1) * (0.14 * length * below ** 1.8 - 0.12 * level) + ramp(t, 0.25, 0) * 0.24 * level;
  return [side * ((beam / 2) * plan * run * section + out), level + rise, length * (0.5 - t) + rake];
}

/** A band of planks along both sides. */
export function strake(
  mason: Mason,
  lines: Lines,
  [from, to]: readonly number[],
  low: number,
  high: number,
  look: Finish,
  rows = 2,
): void {
  for (const side of [-1, 1]) {
    const pointAt = (u: number, v: number): Vec3 => {
      const along = side > 0 ? u : 1 - u;
      // Stations crowd towards the bow, where it bends most.
      return hullAt(
        lines,
        lerp(from, to, to === 1 ? Math.sin((along * Math.PI) / 2) : along),
        lerp(low, high, v),
        side,
      );
    };
    const vary = (_: number, v: number): Finish => shaded(look, lerp(1.08, 0.75, v));
    mason.sheet(Math.ceil(22 * (to - from)) + 2, rows, pointAt, look, { both: true, vary });
  }
}

function wale(
  mason: Mason,
  lines: Lines,
  [from, to]: readonly number[],
  level: number,
  radius: number,
  look: Finish,
): void {
  const stations = steps(Math.ceil(20 * (to - from)) + 1).map((u) =>
    lerp(from, to, to === 1 ? Math.sin((u * Math.PI) / 2) : u),
  );
  for (const side of [-1, 1])
    mason.tube(
      stations.map((t) => hullAt(lines, t, level, side)),
      radius,
      look,
    );
}

/** Closes the hull across, facing aft, or with -1 ahead. */
function bulkhead(mason: Mason, lines: Lines, t: number, low: number, high: number, look: Finish): void {
  const pointAt = (u: number, v: number): Vec3 => hullAt(lines, t, lerp(low, high, v), 2 * u - 1);
  mason.sheet(2, Math.ceil(high - low) + 1, pointAt, look, { both: true });
}

function deck(mason: Mason, lines: Lines, [from, to]: readonly number[], level: number): void {
  const pointAt = (u: number, v: number): Vec3 => hullAt(lines, lerp(from, to, v), level, 2 * u - 1);
  mason.sheet(1, Math.ceil(24 * (to - from)), pointAt, BOARDS, { uv: ([x, , z]) => [z, x] });
}

function gunPorts(mason: Mason, lines: Lines, from: number, to: number, level: number, size: number): void {
  for (const t of steps(Math.round(((to - from) * lines.length) / 3.1)).map((u) => lerp(from, to, u))) {
    for (const side of [-1, 1]) {
      const half = (side * size) / 2 / lines.length;
      const at = (along: number, up: number, out: number): Vec3 =>
        hullAt(lines, t + along * half, level + up * size, side, out);
      mason.face([at(-1, 0, 0.05), at(1, 0, 0.05), at(1, 1, 0.05), at(-1, 1, 0.05)], shaded(TARRED, 0.15));
      const lid = [at(-1, 1, 0.08), at(1, 1, 0.08), at(1, 1.62, 0.8 * size), at(-1, 1.62, 0.8 * size)];
      mason.face(lid, PORT_LID);
      mason.face(lid.reverse(), lines.planking);
      mason.tube([at(0, 0.45, -0.1), at(0, 0.5, size)], 0.15 * size, IRON, 6);
    }
  }
}

const CABIN_LIGHT: Finish = { pattern: 'window', color: [0.75, 0.5, 0.12], life: 0.85 };

function stern(mason: Mason, lines: Lines, top: number): void {
  const at = (across: number, level: number, out = 0.06): Vec3 => {
    const [x, y, z] = hullAt(lines, 0, level, across);
    return [x, y, z + out];
  };
  for (let level = lines.deck + 0.5; level < top - 1.5; level += 2.1) {
    for (let x = -0.85; x < 0.8; x += 0.35)
      mason.face([at(x, level), at(x + 0.28, level), at(x + 0.28, level + 1.1), at(x, level + 1.1)], CABIN_LIGHT);
    for (const y of [-0.25, 1.35])
      mason.tube(
        steps(6).map((u) => at(2 * u - 1, level + y + 0.25 * Math.sin(Math.PI * u), 0.12)),
        0.12,
        GILT,
      );
  }
  mason.tube(
    steps(8).map((u) => at(2 * u - 1, top + 0.6 * Math.sin(Math.PI * u))),
    0.2,
    GILT,
  );
  mason.face(
    steps(8).map((u) => at(1 - 2 * u, top + 0.6 * Math.sin(Math.PI * u), 0)),
    lines.paint,
  );
  for (const side of [-1, 1]) {
    mason.tube([at(side, lines.deck), at(side, top)], 0.17, GILT);
    lantern(mason, at(0.9 * side, top + 0.3, 0.2), 2.2);
    // The quarter galleries.
    const [x, y, z] = hullAt(lines, 0.05, lines.deck + 0.2, side);
    // biome-ignore format: one shape a line
    mason.lathe([x, y, z], [[0, -1], [0.6, -0.3], [0.85, 0], [0.85, 0.4], [0.7, 0.4]], GILT, 7);
    for (const turn of [-0.9, 0, 0.9])
      mason.at([x, y, z], (side * Math.PI) / 2 + turn, () => mason.wall(-0.35, 0.35, 0.4, 1.4, 0.72, CABIN_LIGHT));
    // biome-ignore format: one shape a line
    mason.lathe([x, y, z], [[0.7, 1.4], [0.9, 1.45], [0.6, 1.9], [0.1, 2.3], [0, 2.8]], lines.paint, 7);
  }
  lantern(mason, at(0, top + 0.9, 0.3), 3.2, 9);
}

/** The rails that sweep from the bow up to the figurehead. */
function beakhead(mason: Mason, lines: Lines): void {
  const [, y, z] = hullAt(lines, 1, lines.deck, 0);
  const tip: Vec3 = [0, y + 0.7, z - 0.13 * lines.length];
  const sweep = (from: Vec3, dip: number): Vec3[] =>
    steps(6)
      .map((u) => between(from, tip, u))
      .map(([x, height, ahead], i) => [x, height - dip * Math.sin((Math.PI * i) / 6), ahead]);
  for (const side of [-1, 1])
    for (const level of [-1.2, -0.3, 0.8])
      mason.tube(sweep(hullAt(lines, 0.96, lines.deck + level, side), 0.9), 0.1, GILT);
  const knee = sweep(hullAt(lines, 1, 0, 0), 0.5);
  mason.sheet(6, 1, (u, v) => between(knee[Math.round(6 * u)], [0, y - 0.7 + u, lerp(z, tip[2], u)], v), TARRED, {
    both: true,
  });
  // biome-ignore format: one shape a line
  mason.lathe(tip, [[0, -1], [0.36, -0.4], [0.28, 0.2], [0.4, 0.6], [0, 1]], GILT, 6);
}

export function buildHull(mason: Mason, lines: Lines): void {
  const { draught, deck: main, castles, planking, paint, beam } = lines;
  const [whole, rail] = [[0, 1], main + BULWARK];
  strake(mason, lines, whole, -draught, 0.3, TALLOW, 5);
  strake(mason, lines, whole, 0.3, main, planking, 3);
  strake(mason, lines, whole, main, rail, castles.length > 1 ? planking : paint, 1);
  for (const level of castles.length > 1 ? [0.45, 1.05, main - 0.35, main + 0.15] : [main])
    wale(mason, lines, whole, level, 0.018 * beam + 0.02, TARRED);
  wale(mason, lines, whole, rail, 0.1, OAK);
  mason.tube(
    steps(8).map((v) => hullAt(lines, 1, lerp(-draught, rail + 0.3, v), 0)),
    0.025 * beam,
    TARRED,
  );
  mason.box([0, -draught, lines.length / 2 + 0.3], [0.2, draught + 0.8 * main, 0.13 * beam], TARRED);
  bulkhead(mason, lines, 0, -draught, rail, planking);
  deck(mason, lines, whole, main);
  let top = rail;
  for (const castle of castles) {
    const [from, to, level] = castle;
    const low = from === 0 ? top : rail;
    strake(mason, lines, castle, low, level + 0.6, paint, 1);
    for (const height of [low + 0.1, level + 0.6]) wale(mason, lines, castle, height, 0.09, GILT);
    deck(mason, lines, castle, level);
    for (const t of [from, to]) bulkhead(mason, lines, t, t === 0 ? low : main, level + 0.6, paint);
    if (from === 0) top = level + 0.6;
  }
  if (castles.length < 2) return;
  gunPorts(mason, lines, 0.14, 0.86, 1.5, 0.75);
  gunPorts(mason, lines, 0.16, 0.8, main + 0.38, 0.5);
  stern(mason, lines, top);
  beakhead(mason, lines);
}
