export type Quality = 'low' | 'medium' | 'high';

/** The features that depend on the device or the quality level, each as an amount. 0 is off. */
export interface Features {
  /** Multisamples a pixel. */
  samples: number;
  /** The side of a sun cascade, in texels. A spot gets half, and each face of a point light a quarter. */
  shadowSize: number;
  shadowCascades: number;
  /** Filtered samples along each side of a shadow's edge kernel. */
  shadowTaps: number;
  anisotropy: number;
  /** The longest side of a texture; larger images are scaled down. */
  textureSize: number;
  /** A material with more maps keeps the most telling. */
  mapsPerMaterial: number;
  /** Without it, glass is blended and does not refract. */
  transmission: number;
  /** The most draws that the exact order of blended meshes may take in a view. Past it they are ordered by slices of depth. */
  sortedDraws: number;
  /** Without it, light is clipped at 1 before tone mapping. */
  hdr: number;
  /** Without it, a deep view is drawn in several depth ranges. */
  reversedDepth: number;
  /** Without it, particles have hard edges where they meet meshes, and the scene is drawn in one pass. */
  softEdges: number;
  /** The most samples along a ray through a layer of cloud. Without it, clouds are flat. */
  cloudSteps: number;
  /** The share of a `Vegetation`'s distance out to which every plant is drawn. */
  plants: number;
  /** Cells along each side of a patch of water. It is made even. */
  waveCells: number;
  /** The sides of the picture that water mirrors the scene from, as a share of the view's. Without it, only the sky is mirrored. */
  reflections: number;
  /** The most device pixels for each CSS pixel. */
  pixelRatio: number;
}

/** What each level asks for: low, medium, high. */
const WANTED: Record<keyof Features, readonly [number, number, number]> = {
  samples: [0, 4, 4],
  shadowSize: [512, 1024, 2048],
  shadowCascades: [2, 3, 4],
  shadowTaps: [1, 2, 3],
  anisotropy: [1, 4, 16],
  textureSize: [2048, 4096, 16384],
  mapsPerMaterial: [6, 20, 20],
  transmission: [0, 1, 1],
  sortedDraws: [128, 128, 128],
  hdr: [1, 1, 1],
  reversedDepth: [1, 1, 1],
  softEdges: [0, 1, 1],
  cloudSteps: [0, 0, 48],
  plants: [0.5, 0.75, 1],
  waveCells: [8, 16, 24],
  reflections: [0, 0.35, 0.6],
  pixelRatio: [1, 1.5, 2],
};

/** The limits of a first picture. A software rasteriser takes seconds to compile each shader, and the longer the larger that is. */
export const SKETCH: Partial<Features> = {
  samples: 0,
  shadowSize: 0,
  anisotropy: 1,
  cloudSteps: 16,
  waveCells: 8,
  reflections: 0.35,
  pixelRatio: 1,
};

export const QUALITIES = ['low', 'medium', 'high'] as const;
export const FEATURE_NAMES = Object.keys(WANTED) as (keyof Features)[];

export interface Fallback {
  feature: keyof Features;
  wanted: number;
  used: number;
}

/** The one way in which features fall back: each is what was asked, or the level's, up to the device's and the output's limits. */
export function chooseFeatures(
  quality: Quality,
  asked: Partial<Features>,
  limits: Partial<Features>,
  profile: Partial<Features> = {},
): { features: Features; fallbacks: Fallback[] } {
  const all = FEATURE_NAMES.map((feature) => {
    const wanted = asked[feature] ?? WANTED[feature][QUALITIES.indexOf(quality)];
    const allowed = Math.min(wanted, limits[feature] ?? wanted, profile[feature] ?? wanted);
    // The atlas packs only squares whose sides are powers of two.
    return { feature, wanted, used: feature === 'shadowSize' ? 2 ** Math.floor(Math.log2(allowed)) : allowed };
  });
  const features = Object.fromEntries(all.map(({ feature, used }) => [feature, used])) as Record<
    keyof Features,
    number
  >;
  return { features, fallbacks: all.filter(({ wanted, used }) => used < wanted) };
}
