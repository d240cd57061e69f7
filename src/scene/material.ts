import { Asset } from '../core/asset.ts';
import { type Field, field, invalid } from '../core/fields.ts';
import { type InputOf, Schema, type ValuesOf } from '../core/schema.ts';
import { FEEL_FIELDS } from './feel.ts';
import { Texture } from './texture.ts';

const useFields = {
  texture: field.asset<Texture>('texture'),
  uvSet: field.number({ min: 0, max: 1, integer: true }),
  offset: field.vec2(),
  rotation: field.number({ unit: 'rad' }),
  scale: field.vec2({ default: [1, 1] }),
};

/** A texture with its placement, as in glTF's `KHR_texture_transform`. */
export type TextureUse = ValuesOf<typeof useFields> & { readonly texture: Texture };
export type TextureUseOptions = InputOf<typeof useFields> & { readonly texture: Texture };

const useSchema = new Schema<TextureUse, TextureUseOptions>('map', useFields);

const map: Field<TextureUse | null, Texture | TextureUseOptions | null> = {
  kind: 'map',
  default: null,
  fields: useSchema.fields,
  parse(input, path) {
    if (input === null) return null;
    const options = input instanceof Texture ? { texture: input } : input;
    if (!(options.texture instanceof Texture)) throw invalid(path, 'a texture, { texture, ... } or null', input);
    return useSchema.merge(useSchema.defaults, options);
  },
  assetsIn: (use) => (use ? [use.texture] : []),
};

const share = (initial: number): Field<number> => field.number({ default: initial, min: 0, max: 1 });
const amount = (initial: number, unit?: string): Field<number> => field.number({ default: initial, min: 0, unit });

export const MOST_LAYERS = 4;
export const MOST_PARAMETERS = 16;

function atMost<Value, Input>(most: number, of: Field<Value, Input>): Field<readonly Value[], readonly Input[]> {
  const list = field.list(of);
  return {
    ...list,
    parse(input, path) {
      if (input?.length > most) throw invalid(`${path}.length`, `at most ${most}`, input.length);
      return list.parse(input, path);
    },
  };
}

/** A coat over what is below it, such as rust, moss or snow. */
const layer = field.record({
  color: field.color(),
  metallic: share(0),
  roughness: share(0.6),
  emissive: field.color({ default: [0, 0, 0] }),
  normalScale: field.number({ default: 1 }),
  colorMap: map,
  normalMap: map,
  roughnessMap: map,
  /** Where it lies is the product of these, and of the alpha of its `colorMap`. */
  opacity: share(1),
  maskMap: map,
  /** `vertex` is a channel of the vertex colours, which then tint nothing. `slope` is how nearly the surface faces up. */
  mask: field.choice('none', 'vertex', 'slope'),
  channel: field.choice('r', 'g', 'b', 'a'),
  /** From 0, which blends as the masks do, to 1, which cuts where they pass a half. */
  sharpness: share(0),
});

// Names, ranges and channels are glTF's, where it has them. Each map multiplies its factor.
const fields = {
  name: field.string(),
  color: field.color(),
  opacity: share(1),
  metallic: share(0),
  roughness: share(0.6),
  emissive: field.color({ default: [0, 0, 0] }),
  emissiveIntensity: amount(1),
  /** Shows its colour exactly: no light, exposure or tone mapping. */
  unlit: field.boolean(),
  doubleSided: field.boolean(),
  /** `auto` blends if `opacity` is below 1 or there is an `opacityMap`. */
  alphaMode: field.choice('auto', 'opaque', 'mask', 'blend'),
  alphaCutoff: amount(0.5),
  pointSize: amount(4, 'CSS px'),
  normalScale: field.number({ default: 1 }),
  bumpScale: field.number({ default: 1 }),
  occlusionStrength: share(1),
  ior: amount(1.5),
  specular: share(1),
  specularColor: field.color(),
  clearcoat: share(0),
  clearcoatRoughness: share(0),
  clearcoatNormalScale: field.number({ default: 1 }),
  sheenColor: field.color({ default: [0, 0, 0] }),
  sheenRoughness: share(0),
  transmission: share(0),
  thickness: amount(0, 'm'),
  attenuationColor: field.color(),
  /** 0 for none. */
  attenuationDistance: amount(0, 'm'),
  dispersion: amount(0),
  iridescence: share(0),
  iridescenceIor: field.number({ default: 1.3, min: 1 }),
  iridescenceThicknessMin: amount(100, 'nm'),
  iridescenceThicknessMax: amount(400, 'nm'),
  anisotropy: share(0),
  anisotropyRotation: field.number({ unit: 'rad' }),
  /** The share of light that goes into the surface, as it does into skin, wax or an organ. */
  subsurface: share(0),
  /** How far each channel travels in it, as a share of `subsurfaceDistance`. */
  subsurfaceColor: field.color({ default: [1, 0.35, 0.2] }),
  subsurfaceDistance: amount(0.01, 'm'),
  /** How far the black of `heightMap` lies below its white, as a share of the image's width. */
  parallaxDepth: field.number({ default: 0.04, min: 0, max: 1 }),
  parallaxSteps: field.number({ default: 16, min: 1, max: 128, integer: true }),
  parallaxShadows: field.boolean({ default: true }),
  /** A vertex moves along its normal by `displacementMap` times the first, plus the second, in its mesh's units. */
  displacementScale: field.number({ default: 0.1 }),
  displacementBias: field.number(),
  /** Casts the maps along the three axes of the world or of the mesh, once a unit, so that no texture coordinates are needed. */
  triplanar: field.choice('none', 'world', 'object'),
  layers: atMost(MOST_LAYERS, layer),
  /** The name of a `Shader` that a plugin has added, the numbers that it reads, and how far it moves a vertex in its mesh's units. */
  shader: field.string(),
  parameters: atMost(MOST_PARAMETERS, field.number()),
  shaderReach: amount(0),
  /** To a stylus. Null is the defaults of `Feel`. */
  feel: field.optional(field.record(FEEL_FIELDS)),
  colorMap: map,
  /** The green channel. */
  opacityMap: map,
  normalMap: map,
  roughnessMap: map,
  metallicMap: map,
  emissiveMap: map,
  occlusionMap: map,
  /** Heights in the red channel; used where there is no `normalMap`. */
  bumpMap: map,
  /** Heights in the red channel, as are those of the next. */
  heightMap: map,
  displacementMap: map,
  transmissionMap: map,
  clearcoatMap: map,
  sheenColorMap: map,
  specularMap: map,
  specularColorMap: map,
  anisotropyMap: map,
  iridescenceMap: map,
  iridescenceThicknessMap: map,
  thicknessMap: map,
  clearcoatNormalMap: map,
  clearcoatRoughnessMap: map,
  sheenRoughnessMap: map,
};

export type MaterialValues = ValuesOf<typeof fields>;
export type MaterialOptions = InputOf<typeof fields>;
export type MapName = Extract<keyof MaterialValues, `${string}Map`>;

/** From the most to the least telling, which is the order in which a small device keeps them. */
export const MAP_NAMES = Object.keys(fields).filter((key): key is MapName => key.endsWith('Map'));

const schema = new Schema<MaterialValues, MaterialOptions>('material', fields);

/** A metallic-roughness surface. */
export class Material extends Asset<MaterialValues, MaterialOptions> {
  readonly kind = 'material';

  constructor(options: MaterialOptions = {}) {
    super(schema, schema.merge(schema.defaults, options));
  }

  /** @internal The most that it moves a vertex, in its mesh's units. */
  get reach(): number {
    const { displacementMap, displacementScale: scale, displacementBias: bias, shaderReach } = this.values;
    return shaderReach + (displacementMap ? Math.max(Math.abs(bias), Math.abs(scale + bias)) : 0);
  }
}

export function material(options: MaterialOptions = {}): Material {
  return new Material(options);
}
