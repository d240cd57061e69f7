import { type ComponentValues, defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';
import { image, length, narrowed, range, SOILS, share, sides } from '../fields.ts';
import type { Heightmap } from './heightmap.ts';

export const MOST_LAYERS = 8;
/** Each takes up to three of a shader's few samplers. */
export const MOST_TEXTURED_LAYERS = 4;

const layer = field.record({
  /** How it looks where it has no `colorMap`. */
  kind: field.choice(...SOILS),
  /** Replaces the kind's colour, or multiplies `colorMap`. */
  color: field.optional(field.color()),
  roughness: field.optional(share(1)),
  colorMap: image(),
  normalMap: image(),
  /** The red channel, for `parallax`. */
  heightMap: image(),
  /** The width on the ground of one copy of its maps. */
  size: field.number({ default: 4, min: 0.01, max: 4096, unit: 'm' }),
  /** Keeps its maps in rows, as paving needs. Otherwise they are shuffled, which hides their tiling. */
  regular: field.boolean(),
  /** How deep its hollows look. */
  parallax: field.number({ min: 0, max: 1, unit: 'm' }),
  /** It lies where all of these that are given hold: metres, radians from level, and a channel of `coverageMap`. */
  heights: range(),
  slopes: range(),
  channel: field.choice('none', 'r', 'g', 'b', 'a'),
});

export type TerrainLayer = (typeof layer)['default'];

export const layerOf = (input: Parameters<typeof layer.parse>[0]): TerrainLayer => layer.parse(input, 'layer');

export const hasMaps = ({ colorMap, normalMap, heightMap }: TerrainLayer): boolean =>
  Boolean(colorMap ?? normalMap ?? heightMap);

/** Land, centred on its node: from a heightmap, or else from noise. */
export const Terrain = defineComponent('Terrain', {
  heightmap: field.asset<Heightmap>('heightmap'),
  /** Along X and Z. Unless given, a heightmap's own, or 2,048 m. */
  size: sides(),
  /** Of an image's white, or the most that noise reaches. A heightmap in metres ignores it. */
  height: field.optional(field.number({ min: 0, max: 1e7, unit: 'm' })),
  noise: field.record({
    seed: field.number({ integer: true }),
    /** From one range of hills to the next. */
    wavelength: length(1600),
    /** How much of each octave's height the next one has. */
    roughness: field.number({ default: 0.48, min: 0, max: 0.9 }),
    /** From rolling hills to sharp crests. */
    ridges: share(0.7),
    /** Between its samples. */
    spacing: length(2),
  }),
  /** Noise then goes on beyond `size`. */
  endless: field.boolean(),
  /** How far endless land is drawn, and rays follow it. */
  viewDistance: field.number({ default: 6000, min: 1, max: 1e6, unit: 'm' }),
  /** Multiplies the distance to which each level is drawn. */
  detail: field.number({ default: 1, min: 1, max: 4 }),
  /** Bounded land keeps up to this many cells across however far off it is, since it is often looked at whole. */
  fewestCells: field.number({ default: 512, min: 32, max: 1024, integer: true }),
  /** Each lies over those before it. With none, it has grass, sand, rock and snow. */
  layers: narrowed(
    field.list(layer),
    `at most ${MOST_LAYERS} layers, of which at most ${MOST_TEXTURED_LAYERS} have maps`,
    (layers) => layers.length <= MOST_LAYERS && layers.filter(hasMaps).length <= MOST_TEXTURED_LAYERS,
  ),
  /** These two span `size`, with north at the top. */
  colorMap: image(),
  coverageMap: image(),
  /** Repeats every `detailSize`. Its mid-grey changes nothing. */
  detailMap: image(),
  detailSize: field.number({ default: 2, min: 0.01, max: 4096, unit: 'm' }),
  castShadow: field.boolean({ default: true }),
  /** What `sculpt` and `editHeights` have added, in squares of samples. */
  edits: field.list(
    field.record({
      column: field.number({ integer: true }),
      row: field.number({ integer: true }),
      rises: field.asset<Heightmap>('heightmap'),
    }),
  ),
});

export type TerrainValues = ComponentValues<typeof Terrain>;
