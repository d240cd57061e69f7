// A plant as four floats, which is how pages hold it and how shaders read it. Three are whole numbers of 24 bits:
//   X in steps, scale | Y in metres | Z in steps, turn | form, tilt along X, tilt along Z, rank

/** Squares along a side of a page. */
export const PAGE = 32;
/** A plant's place is a whole number of steps, so many to a square. */
export const STEPS = 64;
/** A square of each tier is four of the one below. A page of the last is as many steps across as 16 bits count. */
export const MOST_TIERS = 6;
export const RANKS = 64;
/** The tilt of an upright plant, and what a whole unit adds. */
export const UPRIGHT = 32;
export const RECORD = 4;

export interface Seedling {
  /** From the corner of its page. */
  xSteps: number;
  zSteps: number;
  y: number;
  /** From 0 to 255: between its species' least and most, and round a whole turn. */
  scale: number;
  turn: number;
  form: number;
  /** X and Z of its own Y axis, from 0 to 63. */
  tiltX: number;
  tiltZ: number;
  /** The higher, the sooner it is thinned away. */
  rank: number;
}

export function writeRecord(records: Float32Array, index: number, plant: Seedling): void {
  const at = index * RECORD;
  records[at] = plant.xSteps * 256 + plant.scale;
  records[at + 1] = plant.y;
  records[at + 2] = plant.zSteps * 256 + plant.turn;
  records[at + 3] = (plant.form << 18) | (plant.tiltX << 12) | (plant.tiltZ << 6) | plant.rank;
}

export function readRecord(records: Float32Array, index: number): Seedling {
  const [x, y, z, rest] = records.subarray(index * RECORD, (index + 1) * RECORD);
  return {
    xSteps: x >> 8,
    zSteps: z >> 8,
    y,
    scale: x & 255,
    turn: z & 255,
    form: rest >> 18,
    tiltX: (rest >> 12) & 63,
    tiltZ: (rest >> 6) & 63,
    rank: rest & 63,
  };
}

/** How far off a plant is thinned away, from 2 down to 1 of where its tier starts to thin. Density then falls as the square. */
export const reachOfRank = (rank: number): number => 2 / Math.sqrt(1 + (3 * (rank + 0.5)) / RANKS);
