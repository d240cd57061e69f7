// Masts, yards, sails and ropes.
import type { Vec3 } from 'cyclorama';
import { hullAt, type Lines } from './hull.ts';
import { between, type Finish, finish, type Mason, shaded, steps } from './mason.ts';
import { lerp, noise } from './noise.ts';
import { flag, rope, TARRED } from './props.ts';

export const SPAR = finish('timber', '#7a654b');
export const CANVAS = finish('canvas', '#e0d8c6');

export function spar(mason: Mason, from: Vec3, to: Vec3, radius: number, look = SPAR): void {
  mason.tube([from, to], (t) => radius * (1 - 0.4 * t), look, 7);
}

/** A spar that tapers both ways, with its sail gathered under it if `furled`. */
function yard(mason: Mason, from: Vec3, to: Vec3, furled: boolean): void {
  const path = steps(4).map((t) => between(from, to, t));
  mason.tube(path, (t) => 0.07 + 0.11 * Math.sin(Math.PI * t), TARRED, 5);
  if (!furled) return;
  const bundle = steps(24).map((t, i): Vec3 => {
    const [x, y, z] = between(from, to, lerp(0.04, 0.96, t));
    return [x, y - 0.2 - (i % 4 ? 0.28 * Math.sin(Math.PI * t) : 0), z - 0.15];
  });
  mason.tube(
    bundle,
    (t) => (0.08 + 0.3 * Math.sin(Math.PI * t)) * (0.65 + 0.35 * Math.abs(Math.sin(6 * Math.PI * t))),
    CANVAS,
    6,
  );
}

/** Between its four corners, anticlockwise from a clew, and bellied along `belly`. */
export function sail(mason: Mason, [a, b, c, d]: readonly Vec3[], belly: Vec3, roach: number): void {
  const fullness = (u: number, v: number): number =>
    (0.3 + 0.7 * Math.sin(Math.PI * u)) * Math.sin(Math.PI * (1 - v) ** 1.15 * (1 - 0.25 * Math.sin(Math.PI * u)));
  const pointAt = (u: number, v: number): Vec3 => {
    const [x, y, z] = between(between(a, b, u), between(d, c, u), v);
    const full = fullness(u, v) * (1 + 0.3 * noise(7 * u + a[1] + 3 * v * (u - 0.5), 1.5 * v));
    return [x + belly[0] * full, y + roach * Math.sin(Math.PI * u) * (1 - v) ** 2, z + belly[2] * full];
  };
  const vary = (u: number, v: number): Finish => ({
    ...shaded(CANVAS, lerp(0.82, 1, Math.sin(Math.PI * (0.1 + 0.8 * v)))),
    life: 0.35 * fullness(u, v),
  });
  mason.sheet(12, 9, pointAt, CANVAS, { both: true, vary });
}

/** Ropes from a row of places up to a masthead, with ratlines across them. */
export function shrouds(mason: Mason, first: Vec3, last: Vec3, head: Vec3, count: number): void {
  for (const t of steps(count - 1)) {
    const foot = between(first, last, t);
    rope(mason, foot, head, 0, 0.032);
    mason.tube([foot, between(foot, head, 0.05)], 0.08, TARRED, 3);
  }
  for (let up = 0.08; up < 0.9; up += 0.6 / (head[1] - first[1]))
    rope(mason, between(first, head, up), between(last, head, up), 0, 0.016);
}

interface Mast {
  readonly t: number;
  readonly height: number;
  /** The width of its lowest yard. */
  readonly spread: number;
  /** Whether each sail is set, from the lowest up. */
  readonly set: readonly boolean[];
}

/** Returns its heads, from the lowest up. */
function mast(mason: Mason, lines: Lines, { t, height, spread, set }: Mast, brace: number, isMizzen: boolean): Vec3[] {
  const [, , z] = hullAt(lines, t, lines.deck, 0);
  const at = (share: number, x = 0, aft = 0): Vec3 => [x, share * height, z + aft + (0.62 - t) * 0.12 * share * height];
  const heads = [at(0.5), at(0.79), at(0.93)];
  spar(mason, at(0), at(0.55), 0.013 * height);
  spar(mason, at(0.48, 0, -0.35), at(0.82, 0, -0.3), 0.0068 * height);
  spar(mason, at(0.78), at(1.03), 0.0035 * height);
  for (const [i, radius] of [0.05 * height, 0.024 * height].entries()) {
    // biome-ignore format: one shape a line
    mason.lathe(heads[i], [[0.1, -0.5], [0.85 * radius, -0.1], [radius, 0.3], [0.9 * radius, 0.3], [0, 0]], TARRED);
  }
  for (const side of [-1, 1]) {
    const chain = (aft: number): Vec3 => hullAt(lines, t - aft / lines.length, lines.deck + 1.1, side, 0.45);
    mason.tube([chain(-0.3), chain(0.14 * height)], 0.2, TARRED);
    shrouds(mason, chain(0), chain(0.13 * height), heads[0], isMizzen ? 4 : 6);
    shrouds(mason, at(0.505, side * 0.047 * height, -0.4), at(0.505, side * 0.044 * height, 1), heads[1], 3);
    for (const head of heads.slice(1)) rope(mason, chain(0.17 * height), head);
  }
  const [cos, sin] = [Math.cos(brace), Math.sin(brace)];
  const arm = (share: number, half: number): Vec3 => at(share, half * cos, -0.7 - half * sin);
  const [levels, widths] = [[0.2, 0.455, 0.75, 0.915], [0.5, 0.5, 0.29, 0.16].map((share) => share * spread)];
  for (const [i, isSet] of set.entries()) {
    const [low, high, foot, head] = [levels[i] + 0.012, levels[i + 1], widths[i] * 0.94, widths[i + 1]];
    yard(mason, arm(high, -head), arm(high, head), !isSet && !(isMizzen && i === 0));
    const belly = 0.2 * (high - low) * height;
    if (isSet)
      sail(
        mason,
        [arm(low, -foot), arm(low, foot), arm(high, 0.92 * head), arm(high, -0.92 * head)],
        [-belly * sin, 0, -belly * cos],
        0.5 * belly,
      );
    for (const side of [-1, 1]) {
      rope(mason, arm(high, side * head), at(high + 0.085), 0, 0.02);
      rope(mason, arm(high, side * head), hullAt(lines, Math.max(t - 0.36, 0.01), lines.deck + 2, side), 0.5, 0.02);
    }
  }
  if (isMizzen) yard(mason, at(0.3, 0.5, -0.2 * height), at(0.62, 0.5, 0.27 * height), true);
  flag(mason, at(1.03), t > 0.4 && t < 0.6 ? 11 : 2.8, t > 0.4 && t < 0.6 ? 0.7 : 1.7);
  return heads;
}

/** Three masts and a bowsprit. `set` has a letter for each sail that is set: T, G and C for the main's topsail, topgallant and course, and small letters for the fore's. */
export function rigShip(mason: Mason, lines: Lines, set: string, brace: number): void {
  const { length } = lines;
  const chosen = (letters: string): boolean[] => [...letters].map((letter) => set.includes(letter));
  const [fore, main, mizzen] = [
    { t: 0.85, height: 0.94 * length, spread: 0.48 * length, set: chosen('ctg') },
    { t: 0.5, height: 1.08 * length, spread: 0.56 * length, set: chosen('CTG') },
    { t: 0.19, height: 0.78 * length, spread: 0.3 * length, set: chosen('-m') },
  ].map((own, i) => mast(mason, lines, own, brace, i === 2));
  const heel = hullAt(lines, 0.93, lines.deck + 0.4, 0);
  const tip: Vec3 = [0, heel[1] + 0.17 * length, heel[2] - 0.34 * length];
  const sprit = (share: number, x = 0): Vec3 => between(heel, tip, share).with(0, x) as unknown as Vec3;
  spar(mason, heel, tip, 0.011 * length);
  spar(mason, tip, [0, tip[1] + 0.14 * length, tip[2]], 0.11);
  yard(mason, sprit(0.7, -0.17 * length), sprit(0.7, 0.17 * length), true);
  const stays = [
    [fore[0], sprit(0.55)],
    [fore[1], sprit(0.9)],
    [fore[2], tip],
    [main[0], heel],
    [main[1], fore[0]],
    [main[2], fore[1]],
    [mizzen[0], hullAt(lines, 0.5, lines.deck + 2, 0)],
    [mizzen[1], main[0]],
  ];
  for (const [from, to] of stays) rope(mason, from, to, 0.3, 0.045);
  const staff = hullAt(lines, 0.01, lines.castles[1][2], 0);
  const truck: Vec3 = [0, staff[1] + 7.5, staff[2] + 2];
  spar(mason, staff, truck, 0.09);
  flag(mason, truck, 5.5, 3.4);
  const hawse = hullAt(lines, 0.98, lines.deck - 1, 1);
  rope(mason, hawse, [0, -3, hawse[2] - 16], 0.9, 0.07);
}
