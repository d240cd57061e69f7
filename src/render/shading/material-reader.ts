import { vec2, vec3 } from 'three/tsl';
import { DataTexture, LinearFilter, type Node } from 'three/webgpu';
import { BoundTexture } from '../gpu/bound-texture.ts';
import type { ShaderData } from './shared.ts';
import type { AnyMap, MapVariant, Variant } from './variant.ts';

/** What a map shows until it is decoded, or if it cannot be. White unless listed. */
const BLANKS: Record<string, number[] | undefined> = {
  normalMap: [128, 128, 255, 255],
  clearcoatNormalMap: [128, 128, 255, 255],
  anisotropyMap: [255, 128, 255, 255],
  emissiveMap: [0, 0, 0, 255],
  displacementMap: [0, 0, 0, 255],
  maskMap: [0, 0, 0, 0],
};

/** How one stage of a shader reads its material's constants and images. */
export class MaterialReader {
  readonly variant: Variant;
  readonly #data: ShaderData;
  readonly #address: Node<'int'>;
  readonly #texels = new Map<number, Node<'vec4'>>();
  readonly #bindings: BoundTexture[] = [];

  constructor(data: ShaderData, variant: Variant, address: Node<'int'>) {
    this.#data = data;
    this.variant = variant;
    this.#address = address;
  }

  texel(offset: number): Node<'vec4'> {
    const texel = this.#texels.get(offset) ?? this.#data.materials.read(this.#address.add(offset));
    this.#texels.set(offset, texel);
    return texel;
  }

  find(name: AnyMap): MapVariant | undefined {
    return this.variant.maps.find((map) => map.name === name);
  }

  has(name: AnyMap): boolean {
    return this.find(name) !== undefined;
  }

  /** Coordinates, with a map's placement applied. */
  place(name: AnyMap, uv: Node<'vec2'>): Node<'vec2'> {
    const transform = this.find(name)?.transform ?? null;
    if (transform === null) return uv;
    return vec2(this.texel(transform).xyz.dot(vec3(uv, 1)), this.texel(transform + 1).xyz.dot(vec3(uv, 1)));
  }

  /** Of a map that the material has. */
  image(name: AnyMap): BoundTexture {
    const { binding } = this.find(name) as MapVariant;
    if (!this.#bindings[binding]) {
      const blank = new DataTexture(Uint8Array.from(BLANKS[name.replace(/^.*\./, '')] ?? [255, 255, 255, 255]));
      Object.assign(blank, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
      this.#bindings[binding] = Object.assign(new BoundTexture(blank), { binding, blank, mergeable: false });
    }
    return this.#bindings[binding];
  }

  dispose(): void {
    for (const texture of this.#bindings) texture?.blank?.dispose();
  }
}
