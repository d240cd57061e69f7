// The terrain and its plants, from four maps: heights, coverage, colour and density.
import { type Node, type Texture, texture, type World } from 'cyclorama';
import { heightmap, Terrain, Vegetation } from 'cyclorama/nature';
import { FORT, groundAt, inland, MIDDLE, offPath, REEF, SIDE, START, settled } from './land.ts';
import { lerp, noise, ramp, rolling } from './noise.ts';

const CELLS = 512;
const SPACING = SIDE / CELLS;

type Painter = (pixel: Float32Array, x: number, z: number, height: number) => void;

function survey(): Float32Array {
  const samples = new Float32Array((CELLS + 1) ** 2);
  for (let row = 0, at = 0; row <= CELLS; row++)
    for (let column = 0; column <= CELLS; column++)
      samples[at++] = groundAt(MIDDLE[0] - SIDE / 2 + column * SPACING, MIDDLE[1] - SIDE / 2 + row * SPACING);
  return samples;
}

/** `paint` gives three channels from 0 to 1, which start at 0. */
function chart(heights: Float32Array, width: number, paint: Painter): Texture {
  const data = new Uint8ClampedArray(width * width * 4).fill(255);
  const pixel = new Float32Array(3);
  for (let row = 0, at = 0; row < width; row++) {
    for (let column = 0; column < width; column++, at += 4) {
      const u = ((column + 0.5) * CELLS) / width;
      const v = ((row + 0.5) * CELLS) / width;
      const cell = Math.floor(v) * (CELLS + 1) + Math.floor(u);
      const [north, south] = [
        lerp(heights[cell], heights[cell + 1], u % 1),
        lerp(heights[cell + CELLS + 1], heights[cell + CELLS + 2], u % 1),
      ];
      pixel[0] = pixel[1] = pixel[2] = 0;
      paint(pixel, MIDDLE[0] - SIDE / 2 + u * SPACING, MIDDLE[1] - SIDE / 2 + v * SPACING, lerp(north, south, v % 1));
      for (let channel = 0; channel < 3; channel++) data[at + channel] = 255 * pixel[channel];
    }
  }
  return texture({ pixels: { width, height: width, data }, wrapU: 'clamp', wrapV: 'clamp' });
}

/** Pathway, sand with grass, and short grass. Sand lies under them all. */
const coverage: Painter = (pixel, x, z, height) => {
  if (height < 1.2) return;
  if (height > 16) return void pixel.fill(1, 1);
  const [town, patches] = [settled(x, z), rolling(x / 11, z / 11)];
  pixel[0] = Math.max(ramp(offPath(x, z), 2.6, 0.4), town * (0.85 + patches));
  // The tip of the bar is bare.
  const bare = x < -70 ? 0.6 * ramp(x, -70, -105) : 0;
  pixel[1] = ramp(height + 0.7 * patches - bare, 1.55, 2.1);
  pixel[2] = ramp(height + 1.6 * patches - bare, 2.3, 3.2);
};

/** Beds of turtle grass on the shelves, wet sand, and the shade of the forest's floor. */
const color: Painter = (pixel, x, z, height) => {
  pixel.fill(1);
  if (height < -14) return;
  const reef = ramp(Math.sqrt((x - REEF[0]) ** 2 + (z - REEF[1]) ** 2), 70, 20);
  const weed = height < -1.2 ? ramp(height, -1.2, -2.4) * ramp(rolling(x / 34 + 7, z / 34) + 0.12 * reef, 0.1, 0.3) : 0;
  const dark = Math.max(0.8 * weed, ramp(height, 11, 16) * 0.55);
  const wet = 1 - 0.14 * ramp(height, 0.8, 0.3) * ramp(height, -0.6, 0);
  pixel[0] = wet * (1 - 0.58 * dark);
  pixel[1] = wet * (1 - 0.42 * dark);
  pixel[2] = wet * (1 - 0.58 * dark);
};

/** Of palms, forest and grass. */
const density: Painter = (pixel, x, z, height) => {
  if (height < 1.3) return;
  const mainland = inland(x, z);
  const isBuilt = settled(x, z) > 0.5 || Math.hypot(x - FORT[0], z - FORT[2]) < 48;
  const open = isBuilt ? 0 : ramp(offPath(x, z), 2, 5);
  // Those in the first view are placed one by one.
  const far = ramp(Math.hypot(x - START[0], z - START[1]), 48, 60);
  pixel[0] = open * far * ramp(mainland, 90, 20) * ramp(noise(x / 45, z / 45), -0.55, -0.1);
  pixel[1] = open * Math.max(ramp(mainland, 15, 60), 0.55 * ramp(x, 165, 220) * ramp(height, 2.3, 3));
  pixel[2] = open * ramp(mainland, 60, 20) * ramp(Math.hypot(x - START[0], z - START[1]), 40, 48);
};

/** Of sand that the wind has rippled and feet have trodden. */
function ripples(): Texture {
  const side = 256;
  const heights = Float32Array.from({ length: side * side }, (_, i) => {
    const [u, v] = [(i % side) / side, Math.floor(i / side) / side];
    const wave = (cells: number): number => noise(cells * u, cells * v, cells, cells);
    const ripple = Math.sin(2 * Math.PI * (22 * u + 9 * v) + 14 * wave(8)) * ramp(wave(4), -0.1, 0.3);
    return 0.3 * ripple + 2.6 * wave(16) + 0.9 * wave(32) * ramp(wave(4), 0.2, -0.2) + 0.25 * wave(128);
  });
  const data = new Uint8ClampedArray(4 * side * side).fill(255);
  for (let i = 0; i < heights.length; i++) {
    data[4 * i] = 127.5 + 80 * (heights[i] - heights[(i & ~(side - 1)) | ((i + 1) % side)]);
    data[4 * i + 1] = 127.5 + 80 * (heights[(i + side) % heights.length] - heights[i]);
  }
  return texture({ pixels: { width: side, height: side, data } });
}

export function layGround(world: World): Node {
  const samples = survey();
  const land = world.spawn(
    { name: 'land', position: [MIDDLE[0], 0, MIDDLE[1]] },
    Terrain({
      heightmap: heightmap({ columns: CELLS + 1, rows: CELLS + 1, samples, spacing: [SPACING, SPACING] }),
      coverageMap: chart(samples, 2 * CELLS, coverage),
      colorMap: chart(samples, CELLS, color),
      fewestCells: 64,
      castShadow: false,
      layers: [
        { kind: 'sand', color: [0.7, 0.6, 0.44], normalMap: ripples(), size: 7 },
        { kind: 'grass', channel: 'g', color: [0.2, 0.2, 0.085] },
        { kind: 'grass', channel: 'b', color: [0.06, 0.105, 0.028] },
        { kind: 'gravel', channel: 'r', color: [0.36, 0.29, 0.2], parallax: 0.02 },
      ],
    }),
  );
  const densityMap = chart(samples, CELLS, density);
  const sow = (name: string, values: Parameters<typeof Vegetation>[0]): Node =>
    world.spawn({ name, parent: land }, Vegetation({ densityMap, ...values }));
  sow('trees', {
    spacing: 10,
    viewDistance: 2600,
    mixing: 1,
    species: [
      { kind: 'palm', channel: 'r', scale: [0.8, 1.6] },
      { kind: 'broadleaf', channel: 'g', scale: [0.7, 1.3], color: [0.05, 0.09, 0.028], slopes: [0, 1] },
    ],
  });
  sow('dune grass', {
    channel: 'b',
    spacing: 0.45,
    viewDistance: 70,
    species: [{ kind: 'grass', seed: 1, color: [0.17, 0.18, 0.085] }],
  });
  return land;
}
