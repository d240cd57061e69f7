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

// Names, ranges and channels are glTF's. Each map multiplies its factor.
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
}

export function material(options: MaterialOptions = {}): Material {
  return new Material(options);
}
