// What the surfaces of the bay look like. Each pattern repeats, and varies about 1, so that vertices give the colour.
import { lot, noise, ramp } from './noise.ts';

/** What a pattern writes for each place. */
export interface Texel {
  shade: number;
  /** Above 0 it is redder, and below it bluer. */
  warmth: number;
  /** In metres. */
  height: number;
  roughness: number;
}

export interface Pattern {
  /** In metres, of one repeat. */
  readonly size: number;
  paint(out: Texel, u: number, v: number): void;
}

const wave = (u: number, v: number, across: number, down = across): number => noise(u * across, v * down, across, down);
const mottle = (u: number, v: number): number =>
  wave(u, v, 4) + 0.7 * wave(u, v, 8) + 0.5 * wave(v, u, 16) + 0.4 * wave(u, v, 64);
const part = (value: number): number => value - Math.floor(value);
/** From 0 at the ends of a cell to a half in its middle. */
const inset = (value: number): number => 0.5 - Math.abs(part(value) - 0.5);

/** Blocks in courses, with `joint` as a share of a course's height. */
function masonry(size: number, across: number, rows: number, joint: number, mortar: number, spread: number): Pattern {
  return {
    size,
    paint(out, u, v) {
      const row = Math.floor(v * rows);
      const along = u * across + 0.5 * row + 0.3 * lot(row, 7);
      const [own, grit] = [lot(along % across, row), wave(u, v, 64) + wave(u, v, 32)];
      const edge = Math.min((inset(along) * rows) / across, inset(v * rows)) + 0.5 * joint * grit;
      const face = ramp(edge, 0.4 * joint, 1.3 * joint);
      out.shade = (mortar + face * (1 + spread * (own - 0.5) - mortar)) * (1 + 0.3 * grit + 0.3 * wave(u, v, 4));
      out.warmth =
        face * 0.3 * spread * (lot(along % across, row + 40) - 0.4) - (1 - face) * 0.7 * Math.max(mortar - 1, 0);
      out.height = size * (0.004 * face * (0.6 + own) + 0.002 * grit);
    },
  };
}

function roofing(size: number, across: number, rows: number, roll: number): Pattern {
  return {
    size,
    paint(out, u, v) {
      const row = Math.floor(v * rows);
      const along = u * across + (roll ? 0 : 5 * lot(row, 3));
      const own = lot(along % across, row + 90);
      const lap = part(v * rows);
      const crown = roll ? Math.sin(Math.PI * part(along)) : ramp(inset(along), 0, 0.1);
      out.shade =
        (0.72 + 0.6 * own) * (0.55 + 0.55 * crown) * (1.1 - 0.65 * ramp(lap, 0.7, 1)) * (1 + 0.4 * mottle(u, v));
      out.warmth = 0.3 * (lot(along % across, row) - 0.5) + 0.25 * wave(v, u, 4);
      out.height = (roll || 0.008) * crown + 0.025 * (1 - lap) * ramp(lap, 0, 0.12);
      out.roughness = 0.75;
    },
  };
}

function grain(out: Texel, u: number, v: number): void {
  const fibres = wave(u, v, 4, 128) + 0.8 * wave(u, v, 2, 32) + 0.4 * wave(u, v, 16, 64);
  out.shade = 1 + 0.55 * fibres;
  out.height = 0.003 * fibres;
  out.roughness = 0.7;
}

/** The first two sway, and the next two glow. */
export const PATTERNS = {
  canvas: {
    size: 4,
    paint(out, u, v) {
      const [seam, creases] = [ramp(inset(u * 6), 0.06, 0.02), wave(u, v, 4, 2) + 0.2 * wave(u + v, v, 8, 4)];
      out.shade = (0.93 + 0.14 * lot(u * 6, 1)) * (1 - 0.22 * seam) * (1 + 0.12 * mottle(u, v));
      out.warmth = 0.08 * wave(u, v, 2);
      out.height = 0.05 * creases + 0.005 * Math.sin(Math.PI * part(u * 6));
    },
  },
  leaf: {
    size: 1,
    paint(out, u, v) {
      out.shade = 1 + 0.3 * wave(u, v, 4);
      out.roughness = 0.5;
    },
  },
  window: {
    size: 1,
    paint(out, u, v) {
      const frame = Math.min(inset(u) - 0.07, inset(v) - 0.05, Math.abs(u - 0.5) - 0.025, Math.abs(v - 0.64) - 0.018);
      const glass = ramp(frame, 0, 0.01) * ramp(Math.min(inset(u * 6), inset(v * 8)), 0.03, 0.09);
      const own = lot(u * 6, v * 8);
      out.shade = frame < 0 ? 1 + 0.4 * wave(u, v, 32, 4) : 0.15 - 0.11 * glass;
      out.warmth = -0.3 * glass;
      out.height = 0.012 * ramp(frame, 0.012, 0) + 0.012 * glass * (own - 0.5) * (part(u * 6) + part(v * 8) - 1);
      out.roughness = 0.8 - (0.58 + 0.12 * own) * glass;
    },
  },
  lamp: {
    size: 1,
    paint(out) {
      out.roughness = 0.1;
    },
  },
  brick: masonry(2, 8, 24, 0.1, 1.6, 0.8),
  ashlar: masonry(4, 5, 10, 0.045, 0.6, 0.45),
  paving: masonry(3, 8, 12, 0.09, 0.5, 0.5),
  pantiles: roofing(3, 12, 9, 0.05),
  shingles: roofing(3, 16, 12, 0),
  plaster: {
    size: 4,
    paint(out, u, v) {
      const stains = mottle(u, v);
      out.shade = 1 + 0.2 * stains + 0.16 * wave(u, v, 32, 2) - 0.08 * ramp(stains, -0.42, -0.5);
      out.warmth = -0.1 * stains;
      out.height = 0.012 * stains + 0.002 * wave(u, v, 128);
    },
  },
  planks: {
    size: 3,
    paint(out, u, v) {
      const row = Math.floor(v * 12);
      const along = part(u + lot(row, 11));
      const face = ramp(Math.min(inset(v * 12), 12 * inset(along)), 0.01, 0.09);
      grain(out, along, v);
      out.shade *= (0.75 + 0.55 * lot(row, 5)) * (0.35 + 0.68 * face);
      out.warmth = 0.2 * (lot(row, 6) - 0.5);
      out.height += 0.012 * face;
    },
  },
  timber: { size: 2, paint: (out, u, v) => grain(out, v, u) },
  iron: {
    size: 1,
    paint(out, u, v) {
      out.warmth = 0.8 * Math.max(mottle(u, v), 0);
      out.height = 0.002 * wave(u, v, 32);
      out.roughness = 0.42 + 0.5 * out.warmth;
    },
  },
  rock: {
    size: 3,
    paint(out, u, v) {
      const lumps = mottle(u, v) + Math.abs(wave(v, u, 8)) + 0.7 * Math.abs(wave(u, v, 32)) - 0.3;
      out.shade = 1 + 0.7 * lumps + 0.4 * wave(u, v, 128);
      out.warmth = 0.3 * wave(v, u, 4);
      out.height = 0.09 * lumps;
    },
  },
  coral: {
    size: 0.55,
    paint(out, u, v) {
      const fold = ramp(Math.abs(wave(u, v, 16) + 0.6 * wave(v + u, u, 16)), 0, 0.22);
      out.shade = 0.7 + 0.45 * fold + 0.3 * wave(u, v, 4);
      out.height = 0.006 * fold;
    },
  },
  canopy: {
    size: 520,
    paint(out, u, v) {
      const crowns = wave(u, v, 64) + wave(v, u, 128);
      const spurs =
        -Math.abs(wave(u, v, 4) + wave(u + v, v, 4)) -
        0.6 * Math.abs(wave(v, u + v, 8)) -
        0.3 * Math.abs(wave(u, v, 16));
      out.shade = 1.25 + 0.7 * crowns + 0.6 * spurs;
      out.warmth = 0.4 * wave(u, v, 16);
      out.height = 40 * spurs + 4 * crowns;
      out.roughness = 1;
    },
  },
} satisfies Record<string, Pattern>;

export type PatternName = keyof typeof PATTERNS;
export const PATTERN_NAMES = Object.keys(PATTERNS) as PatternName[];
