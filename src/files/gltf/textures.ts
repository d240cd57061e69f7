import { decode } from 'fast-png';
import { CycloramaError } from '../../core/errors.ts';
import { checkImage, isPngWithAlpha, readImage } from '../images.ts';
import { type EncodedImage, type MapData, type Sampling, type Wrap, warn } from '../model-data.ts';
import { remember } from '../remember.ts';
import { type Buffers, dataOf, isDataUri } from './buffers.ts';
import type { GltfDocument } from './document.ts';
import type { Entry } from './entry.ts';

/** Each names an image that is used in place of the texture's own. */
export const IMAGE_EXTENSIONS = ['KHR_texture_basisu', 'EXT_texture_webp', 'EXT_texture_avif'];

const WRAPS: Record<number, Wrap> = { 33071: 'clamp', 33648: 'mirror' };
const NEAREST = 9728;
const LINEAR = 9729;

/** Reads each image once, and makes one texture for each way that it is sampled. */
export class Textures {
  readonly #document: GltfDocument;
  readonly #buffers: Buffers;
  readonly #images = new Map<Entry, Promise<EncodedImage | undefined>>();
  readonly #numbers = new Map<string, number>();
  readonly #roughness = new Map<string, number | undefined>();

  constructor(document: GltfDocument, buffers: Buffers) {
    this.#document = document;
    this.#buffers = buffers;
  }

  /** Takes a `textureInfo`. Undefined, with a warning, if the image is not to be had. */
  async use(info: Entry): Promise<MapData | undefined> {
    const texture = await this.#texture(info.refer('index', this.#document.all('textures')));
    if (texture === undefined) return undefined;
    const transform = info.extension('KHR_texture_transform');
    const set = transform?.has('texCoord') ? transform.count('texCoord') : info.count('texCoord', 0);
    if (set > 1) {
      this.#document.warn(
        'gltf-uv-set',
        info,
        `only texture coordinates 0 and 1 are read, not ${set}, so the map is left out.`,
      );
      return undefined;
    }
    const placement = transform && {
      offset: transform.numbers('offset', [0, 0]),
      rotation: transform.number('rotation', 0),
      scale: transform.numbers('scale', [1, 1]),
    };
    return { texture, uvSet: set as 0 | 1, ...placement };
  }

  /** A roughness map made from the glossiness in a map's alpha, if it has any. */
  roughnessFrom(map: MapData, glossiness: number, at: Entry): MapData | undefined {
    const texture = remember(this.#roughness, `${map.texture} ${glossiness}`, () => {
      const { model } = this.#document;
      const { bytes, mimeType, name, ...sampling } = model.textures[map.texture] as EncodedImage & Sampling;
      if (!isPngWithAlpha({ bytes, mimeType, name }) || !(bytes[25] & 4)) return undefined;
      const header = new DataView(bytes.buffer, bytes.byteOffset);
      this.#document.spend('decodedBytes', header.getUint32(16) * header.getUint32(20) * 12, at);
      try {
        const { width, height, channels, depth, data: source } = decode(bytes);
        const data = new Uint8Array(width * height * 4).fill(255);
        for (let pixel = 0; pixel < width * height; pixel++) {
          data[pixel * 4 + 1] = Math.round(
            255 * (1 - (glossiness * source[(pixel + 1) * channels - 1]) / (2 ** depth - 1)),
          );
        }
        return model.textures.push({ name: `${name} roughness`, pixels: { width, height, data }, ...sampling }) - 1;
      } catch {
        this.#document.warn('texture-unsupported', at, 'its PNG is damaged, so glossiness is even.');
      }
    });
    return texture === undefined ? undefined : { ...map, texture };
  }

  async #texture(texture: Entry): Promise<number | undefined> {
    const document = this.#document;
    const choices = [...IMAGE_EXTENSIONS.map((name) => texture.extension(name)), texture].filter((choice) =>
      choice?.has('source'),
    );
    if (choices.length === 0) document.warn('gltf-texture', texture, 'it has no image of a supported kind.');
    for (const choice of choices as Entry[]) {
      const source = choice.refer('source', document.all('images'));
      const image = await remember(this.#images, source, () => this.#image(source));
      if (!image) continue;
      const sampling = texture.has('sampler') ? samplingOf(texture.refer('sampler', document.all('samplers'))) : {};
      const key = source.place + JSON.stringify(sampling);
      return remember(this.#numbers, key, () => document.model.textures.push({ ...image, ...sampling }) - 1);
    }
  }

  async #image(image: Entry): Promise<EncodedImage | undefined> {
    const { context, model } = this.#document;
    const uri = image.string('uri', '');
    if (uri !== '' && !isDataUri(uri)) return readImage(context, model, uri);
    const name = image.string('name', '') || image.place;
    if (uri === '') {
      const { bytes } = await this.#buffers.viewOf(image);
      this.#document.spend('decodedBytes', bytes.length, image);
      // A copy, or the image would keep its whole buffer alive.
      return checkImage(model, name, bytes.slice());
    }
    try {
      return checkImage(model, name, dataOf(image) as Uint8Array);
    } catch (error) {
      if (!(error instanceof CycloramaError)) throw error;
      warn(model, 'texture-unsupported', `${image.place}: its data is not valid base64, so it is left out.`);
    }
  }
}

function samplingOf(sampler: Entry): Sampling {
  return {
    wrapU: WRAPS[sampler.count('wrapS', 0)] ?? 'repeat',
    wrapV: WRAPS[sampler.count('wrapT', 0)] ?? 'repeat',
    filter: sampler.count('magFilter', LINEAR) === NEAREST ? 'nearest' : 'linear',
    mipmaps: ![NEAREST, LINEAR].includes(sampler.count('minFilter', 0)),
  };
}
