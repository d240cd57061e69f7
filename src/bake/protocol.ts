// What the tracer in assembly/ reads and writes. Sizes are in floats, and places are relative to the scene's middle.

/** Place, smooth normal, true normal, the steps to the next texel across and down, and 1 if it sees no lamp directly. */
export const POINT = 16;
/** See assembly/scene.ts. */
export const [TRIANGLE, PAINT, IMAGE_SIDE] = [24, 16, 128];
export const PaintFlag = { Solid: 1, TwoSided: 2, SeeThrough: 4, NoShadow: 8 } as const;
/** The layers before those of dimmable lights. */
export const [FIXED_LAYER, SKY_LAYER] = [0, 1];

/**
 * The floats that each point gives. For each layer, its direct irradiance and then its bounced, each as RGB and the
 * variance of their sum. Then the shares of its rays that started inside something and that ended close by, and 1 if
 * it spans a wall or was moved out of one.
 */
export const resultSize = (layers: number): number => layers * 8 + 4;

/** In the order of the kernel's record. */
export const ARRAYS = [
  'nodes',
  'packs',
  'triangles',
  'paints',
  'images',
  'lamps',
  'emitters',
  'emitterSums',
  'sky',
  'skySums',
] as const;
export const COUNTS = ['lampCount', 'emitterCount', 'skyWidth', 'samplesSky', 'layers', 'bounces', 'samples'] as const;

export type TracedScene = Record<(typeof ARRAYS)[number], Float32Array> &
  Record<(typeof COUNTS)[number] | 'gap', number>;

export const MOST_POINTS = 1024;
/** Of an atlas, in texels. */
export const LARGEST_SIDE = 4096;

export type ToWorker = { scene: TracedScene } | { points: Float32Array; seed: number };
export type FromWorker = Float32Array;
