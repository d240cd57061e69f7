import { float, int, renderGroup, uniform, vec2, vec3 } from 'three/tsl';
import {
  Data3DTexture,
  DataArrayTexture,
  DataUtils,
  HalfFloatType,
  LinearFilter,
  RGBFormat,
  type Node as ShaderNode,
  UnsignedInt5999Type,
  Vector3,
} from 'three/webgpu';
import { LARGEST_SIDE } from '../../bake/protocol.ts';
import { decodeRgb9e5 } from '../../bake/rgb9e5.ts';
import type { BakeValues } from '../../bake/weights.ts';
import type { Vec2 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import type { Pixels } from '../../scene/texture.ts';
import type { Device } from '../gpu/device.ts';
import { UprightTextureNode } from '../gpu/table.ts';

const SMOOTH = { minFilter: LinearFilter, magFilter: LinearFilter };
const LARGEST_HALF = 65504;

/** The images of a bake, if all are there and fit each other. In a room they arrive after the rest. */
export function imagesOf({ layers, probeCounts: [x, y, z] }: BakeValues): Pixels[] | null {
  const images = layers.flatMap(({ lightmap, probes }) => [lightmap?.values.pixels, probes?.values.pixels]);
  const fits = (image: Pixels | null | undefined, at: number): image is Pixels =>
    image?.data.BYTES_PER_ELEMENT === 1 &&
    (at % 2
      ? image.data.length === x * y * z * 24
      : image.width === images[0]?.width && image.height === images[0].height);
  const isGrid = [x, y, z].every((count) => Number.isInteger(count) && count > 0 && count <= 256);
  return isGrid && images.every(fits) ? images : null;
}

/** One `Bake` on the GPU. */
export class BakedLight {
  readonly node: Node;
  readonly values: BakeValues;
  readonly images: readonly Pixels[];
  /** All layers weighed and summed, with the six directions one behind another. */
  readonly probes: Data3DTexture;
  readonly #lightmaps: DataArrayTexture;
  readonly #weights;
  readonly #probeLayers: Float32Array[];
  #weighed = '';

  /** `images` are those that `imagesOf` gave. */
  constructor(node: Node, values: BakeValues, images: readonly Pixels[]) {
    this.node = node;
    this.values = values;
    this.images = images;
    const lightmaps = images.filter((_, at) => at % 2 === 0);
    const { width = 1, height = 1 } = lightmaps[0] ?? {};
    const depth = Math.max(1, lightmaps.length);
    const words = new Uint32Array(width * height * depth);
    for (const [layer, { data }] of lightmaps.entries()) new Uint8Array(words.buffer).set(data, layer * data.length);
    this.#lightmaps = new DataArrayTexture(words, width, height, depth);
    Object.assign(this.#lightmaps, SMOOTH, { format: RGBFormat, type: UnsignedInt5999Type, needsUpdate: true });
    this.#weights = lightmaps.map(() => uniform(new Vector3()).setGroup(renderGroup));

    const [x, y, z] = values.probeCounts;
    this.probes = new Data3DTexture(new Uint16Array(x * y * z * 24), x, y, z * 6);
    Object.assign(this.probes, SMOOTH, { type: HalfFloatType, needsUpdate: true });
    this.#probeLayers = images
      .filter((_, at) => at % 2 === 1)
      .map(({ data }) => new Float32Array(data.length).map((_, at) => decodeRgb9e5(data, at >> 2, (at & 3) % 3)));
  }

  /** Whether a tile of that size can be in it. One that is dark all over has no atlas, and holds any. */
  holds([width, height]: Vec2): boolean {
    const { width: across = LARGEST_SIDE, height: down = LARGEST_SIDE } = this.images[0] ?? {};
    return [width, height].every((side) => Number.isInteger(side) && side > 0) && width <= across && height <= down;
  }

  /** Sets what multiplies each layer, and sends what has changed. */
  weigh(weights: readonly number[][], { renderer }: Device): void {
    if (`;${weights}` === this.#weighed) return;
    this.#weighed = `;${weights}`;
    for (const [layer, { value }] of this.#weights.entries()) value.fromArray(weights[layer]);
    const halves = this.probes.image.data as Uint16Array;
    const layers = this.#probeLayers;
    for (let at = 0; at < halves.length; at++) {
      if ((at & 3) === 3) continue;
      let sum = 0;
      for (let layer = 0; layer < layers.length; layer++) sum += layers[layer][at] * weights[layer][at & 3];
      halves[at] = DataUtils.toHalfFloat(Math.min(sum, LARGEST_HALF));
    }
    this.probes.needsUpdate = true;
    for (const texture of [this.probes, this.#lightmaps]) renderer.initTexture(texture);
  }

  /** The exposed irradiance at a place in the atlas, in texels. */
  at(place: ShaderNode<'vec2'>): ShaderNode<'vec3'> {
    const uv = place.div(vec2(this.#lightmaps.width, this.#lightmaps.height));
    const map = new UprightTextureNode(this.#lightmaps);
    return this.#weights.reduce<ShaderNode<'vec3'>>(
      (sum, weight, layer) => sum.add(map.sample(uv).depth(int(layer)).level(float(0)).rgb.mul(weight)),
      vec3(0),
    );
  }

  dispose(): void {
    this.probes.dispose();
    this.#lightmaps.dispose();
  }
}
