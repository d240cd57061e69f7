import {
  ClampToEdgeWrapping,
  CompressedTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture as ThreeTexture,
  UnsignedByteType,
} from 'three/webgpu';
import type { Clock } from '../../core/clock.ts';
import { messageOf } from '../../core/errors.ts';
import type { Texture, TextureValues } from '../../scene/texture.ts';
import type { Features } from '../quality.ts';
import type { Device } from './device.ts';
import type { Player } from './films.ts';
import { fromPixels, ImageDecoder, mayBeFilm, withCleanEdges } from './images.ts';

const WRAPS = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };

/** A picture is a colour that is always blended by its alpha, and never tiled. */
type Use = 'color' | 'data' | 'picture';

/** One texture asset in one use. It outlives edits, so batches can hold it. */
export interface GpuTexture {
  readonly id: number;
  /** Null until it is decoded, and if it cannot be. */
  current: ThreeTexture | null;
  /** Identifies the decoding whose result is wanted. */
  request: object | null;
  /** Set by each `get`. It is how a camera knows that something other than a mesh shows its texture. */
  asked: boolean;
  /** If it is a video or an animated image. */
  film?: { readonly player: Player; values: TextureValues };
}

export interface TextureEvents {
  decoded(): void;
  /** A film has a new frame. */
  advanced(): void;
  warn(code: string, message: string): void;
}

/** The GPU copies of textures, each made on first use and dropped with the asset's last user. */
export class Textures {
  readonly #copies = new Map<Texture, Partial<Record<Use, GpuTexture>>>();
  /** Those that a camera draws into. */
  readonly #takenOver = new WeakSet<Texture>();
  readonly #pending = new Set<Promise<void>>();
  readonly #playing = new Set<GpuTexture>();
  readonly #unsent = new Set<GpuTexture>();
  readonly #device: Device;
  readonly #decoder: ImageDecoder;
  readonly #features: Features;
  readonly #events: TextureEvents;
  #nextId = 0;

  constructor(device: Device, features: Features, events: TextureEvents) {
    this.#device = device;
    this.#decoder = new ImageDecoder(device);
    this.#features = features;
    this.#events = events;
  }

  get(texture: Texture, wanted: Use): GpuTexture {
    const use = wanted === 'picture' && this.#takenOver.has(texture) ? 'color' : wanted;
    const copies = this.#copies.get(texture) ?? {};
    this.#copies.set(texture, copies);
    if (!copies[use]) {
      copies[use] = { id: this.#nextId++, current: null, request: null, asked: false };
      this.#load(copies[use], texture.values, use);
    }
    copies[use].asked = true;
    return copies[use];
  }

  /** Gives a texture, as a colour, an empty image to be drawn into. The next `edited` brings its own back. */
  takeOver(texture: Texture, width: number, height: number): GpuTexture {
    const copy = this.get(texture, 'color');
    const image = new DataTexture(null, width, height);
    this.#takenOver.add(texture);
    image.source.dataReady = false;
    this.#stop(copy);
    discard(copy.current);
    this.#unsent.delete(copy);
    return Object.assign(copy, { current: this.#configure(image, texture.values, true), request: null, asked: false });
  }

  edited(texture: Texture): void {
    this.#takenOver.delete(texture);
    for (const [use, copy] of Object.entries(this.#copies.get(texture) ?? {}))
      this.#load(copy, texture.values, use as Use);
  }

  release(texture: Texture): void {
    for (const copy of Object.values(this.#copies.get(texture) ?? {})) {
      copy.request = null;
      this.#stop(copy);
      discard(copy.current);
      copy.current = null;
    }
    this.#copies.delete(texture);
    this.#takenOver.delete(texture);
  }

  /** Sends the images that were decoded since the last call, until `deadline`. Returns whether all are sent. */
  upload(deadline: number): boolean {
    for (const copy of this.#unsent) {
      if (copy.current) this.#device.renderer.initTexture(copy.current);
      this.#unsent.delete(copy);
      if (performance.now() > deadline) break;
    }
    return this.#unsent.size === 0;
  }

  /** Has each film show its frame for the clock's time. Unless `exact`, a video may run by itself, near to that. */
  play({ time, paused, scale }: Clock, exact: boolean): void {
    for (const { film } of this.#playing) {
      if (!film) continue;
      const { player, values } = film;
      const moment = Math.max(values.offset + (time - values.start) * values.speed, 0);
      const runs = !exact && !paused && time >= values.start && (values.loop || moment < player.duration);
      const place = values.loop ? moment % player.duration : Math.min(moment, player.duration);
      const work = player.show(place, runs ? values.speed * scale : 0);
      if (work) this.#await(work);
    }
  }

  #stop(copy: GpuTexture): void {
    copy.film?.player.close();
    copy.film = undefined;
    this.#playing.delete(copy);
  }

  #await(started: Promise<void>): void {
    const work: Promise<void> = started.finally(() => this.#pending.delete(work));
    this.#pending.add(work);
  }

  get busy(): boolean {
    return this.#pending.size > 0;
  }

  async settled(): Promise<void> {
    await Promise.all(this.#pending);
  }

  #load(copy: GpuTexture, values: TextureValues, use: Use): void {
    const { film } = copy;
    if (film && copy.current && film.values.bytes === values.bytes && !values.pixels) {
      film.values = values;
      this.#configure(copy.current, values, use !== 'data');
      return;
    }
    this.#stop(copy);
    const request = {};
    copy.request = request;
    const accept = (image: ThreeTexture): void => {
      const { width, height } = image.image as { width: number; height: number };
      const tooLarge = Math.max(width, height) > this.#device.maxTextureSize;
      if (copy.request !== request || tooLarge) discard(image);
      if (tooLarge) fail(`${width}x${height} is more than this device's ${this.#device.maxTextureSize} a side`);
      if (copy.request !== request || tooLarge) return;
      // An edit to an image that is already on show must not hold frames back, so it is sent with its draw.
      if (!copy.current) this.#unsent.add(copy);
      discard(copy.current);
      copy.current =
        use === 'picture' && !copy.film
          ? this.#configure(withCleanEdges(image), { ...values, wrapU: 'clamp', wrapV: 'clamp' }, true)
          : this.#configure(image, values, use !== 'data');
      this.#events.decoded();
    };
    const fail = (error: unknown): void => {
      const name = values.name || values.mimeType || 'unnamed';
      this.#events.warn('bad-texture', `texture "${name}" is left out, as it cannot be decoded: ${messageOf(error)}`);
    };
    if (values.pixels) {
      accept(fromPixels(values.pixels));
      return;
    }
    const open = async (): Promise<void> => {
      const events = { ...this.#events, name: values.name || 'unnamed' };
      const player = mayBeFilm(values) ? await (await import('./films.ts')).openFilm(values, events) : null;
      if (!player) return accept(await this.#decoder.decode(values, this.#features.textureSize));
      if (copy.request !== request) return player.close();
      copy.film = { player, values };
      this.#playing.add(copy);
      accept(player.image);
    };
    this.#await(open().catch(fail));
  }

  #configure(image: ThreeTexture, { wrapU, wrapV, filter, mipmaps }: TextureValues, isColor: boolean): ThreeTexture {
    const ownLevels = image instanceof CompressedTexture || image.mipmaps.length > 0;
    const hasLevels = mipmaps && (!ownLevels || image.mipmaps.length > 1);
    image.flipY = false;
    image.wrapS = WRAPS[wrapU];
    image.wrapT = WRAPS[wrapV];
    image.generateMipmaps = mipmaps && !ownLevels;
    // Never nearest both ways: on WebGPU three builds another shader for that, and ours are shared between textures.
    image.magFilter = filter === 'nearest' ? NearestFilter : LinearFilter;
    image.minFilter = hasLevels ? LinearMipmapLinearFilter : LinearFilter;
    image.anisotropy = hasLevels && filter === 'linear' ? Math.max(1, this.#features.anisotropy) : 1;
    image.colorSpace = isColor && image.type === UnsignedByteType ? SRGBColorSpace : NoColorSpace;
    image.needsUpdate = true;
    return image;
  }

  dispose(): void {
    for (const texture of this.#copies.keys()) this.release(texture);
    this.#decoder.dispose();
  }
}

function discard(texture: ThreeTexture | null): void {
  texture?.dispose();
  if (texture?.image instanceof ImageBitmap) texture.image.close();
}
