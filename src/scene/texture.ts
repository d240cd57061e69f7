import { Asset } from '../core/asset.ts';
import { type Field, field, invalid } from '../core/fields.ts';
import { type InputOf, Schema, type ValuesOf } from '../core/schema.ts';

/** RGBA, top row first. Bytes are sRGB where they are used as a colour; floats are linear. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint8ClampedArray | Float32Array;
}

const bytes: Field<Uint8Array> = {
  kind: 'bytes',
  default: new Uint8Array(),
  parse(input, path) {
    if (!(input instanceof Uint8Array)) throw invalid(path, 'a Uint8Array', input);
    return input;
  },
};

const pixels: Field<Pixels> = {
  kind: 'pixels',
  default: { width: 1, height: 1, data: new Uint8Array(4) },
  parse(input, path) {
    const { width, height, data } = input;
    const sized = [width, height].every((side) => Number.isInteger(side) && side > 0);
    const typed = [Uint8Array, Uint8ClampedArray, Float32Array].some((type) => data instanceof type);
    if (!sized || !typed || data.length !== width * height * 4) {
      throw invalid(path, '{ width, height, data }, with four bytes or floats for each pixel', input);
    }
    return Object.freeze({ width, height, data: data.slice() });
  },
};

const fields = {
  name: field.string(),
  /** An image or a video file, kept as it is: only a renderer decodes it. */
  bytes: field.optional(bytes),
  mimeType: field.string(),
  /** Used in place of `bytes`. */
  pixels: field.optional(pixels),
  wrapU: field.choice('repeat', 'clamp', 'mirror'),
  wrapV: field.choice('repeat', 'clamp', 'mirror'),
  filter: field.choice('linear', 'nearest'),
  mipmaps: field.boolean({ default: true }),
  /** A video or an animated image shows its moment `offset` when the clock reads `start`, and goes on at `speed`. */
  start: field.instant(),
  offset: field.number({ min: 0, unit: 's' }),
  speed: field.number({ default: 1, min: 0, max: 16 }),
  loop: field.boolean({ default: true }),
};

export type TextureValues = ValuesOf<typeof fields>;
export type TextureOptions = InputOf<typeof fields>;

const schema = new Schema<TextureValues, TextureOptions>('texture', fields);

/** An image and how it is sampled. */
export class Texture extends Asset<TextureValues, TextureOptions> {
  readonly kind = 'texture';

  constructor(options: TextureOptions) {
    super(schema, schema.merge(schema.defaults, options));
    if (!this.values.bytes && !this.values.pixels) throw invalid('texture', '`bytes` or `pixels`', options);
  }
}

export function texture(options: TextureOptions): Texture {
  return new Texture(options);
}

/** One black pixel, for a `CameraTexture` to draw in place of. */
export function blankTexture(options: TextureOptions = {}): Texture {
  const black = { width: 1, height: 1, data: Uint8Array.of(0, 0, 0, 255) };
  return new Texture({ pixels: black, wrapU: 'clamp', wrapV: 'clamp', ...options });
}
