import type { NodeMaterial } from 'three/webgpu';
import { Table } from '../../../render/gpu/table.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import type { Purpose } from '../../../render/shading/programs.ts';
import type { Variant } from '../../../render/shading/variant.ts';
import type { Material } from '../../../scene/material.ts';
import { Texture } from '../../../scene/texture.ts';
import { LevelBuilder } from '../../../visibility/levels/builder.ts';
import { Sower } from '../pages/sower.ts';
import { Baker } from './baker.ts';
import type { PlantCall } from './call.ts';

/** What all the plots of one stage share. */
export class Workshop {
  readonly tools: PartTools;
  readonly sower = new Sower();
  readonly levels = new LevelBuilder();
  readonly baker: Baker;
  /** The forms and the instances of every draw in the frame, a texel each. */
  readonly entries = new Table<Float32Array>(new Float32Array(0));
  frame = 0;
  #length = 0;
  readonly #undressed: [PlantCall, Variant, Purpose][] = [];
  readonly #holds = new Map<Material | Texture, number>();
  #programs = { version: -1, color: new WeakMap<Variant, NodeMaterial>(), depth: new WeakMap<Variant, NodeMaterial>() };

  constructor(tools: PartTools) {
    this.tools = tools;
    this.baker = new Baker(tools);
  }

  beginFrame(): void {
    this.frame++;
    this.#length = this.#undressed.length = 0;
  }

  /** The address of the next entry. */
  get next(): number {
    return this.#length;
  }

  add(x: number, y: number, z: number, w: number): void {
    const at = 4 * this.#length++;
    const data = at < this.entries.data.length ? this.entries.data : this.entries.reserve(this.#length + 2047);
    data[at] = x;
    data[at + 1] = y;
    data[at + 2] = z;
    data[at + 3] = w;
  }

  /** Gives a call its shader at the end of the frame's culling, since choosing the lights may drop them all. */
  dress(call: PlantCall, variant: Variant, purpose: Purpose): void {
    this.#undressed.push([call, variant, purpose]);
  }

  endFrame(): void {
    const { programs, device } = this.tools;
    if (this.#programs.version !== programs.version)
      this.#programs = { version: programs.version, color: new WeakMap(), depth: new WeakMap() };
    for (const [call, variant, purpose] of this.#undressed.splice(0)) {
      call.material = this.#programs[purpose].get(variant) ?? programs.get(variant, purpose);
      this.#programs[purpose].set(variant, call.material as NodeMaterial);
    }
    if (this.#length > 0) this.entries.mark(0, this.#length);
    this.entries.upload(device);
  }

  /** No world counts the users of a generated material, so their GPU copies are counted here. */
  hold(material: Material): void {
    for (const asset of this.#assetsOf(material)) this.#holds.set(asset, (this.#holds.get(asset) ?? 0) + 1);
  }

  letGo(material: Material): void {
    const { engine, materials, textures } = this.tools;
    for (const asset of this.#assetsOf(material)) {
      const holds = (this.#holds.get(asset) ?? 1) - 1;
      this.#holds.set(asset, holds);
      if (holds > 0 || !this.#holds.delete(asset) || engine.world.store.drawnAssets.has(asset)) continue;
      if (asset instanceof Texture) textures.release(asset);
      else materials.release(asset);
    }
  }

  #assetsOf(material: Material): (Material | Texture)[] {
    const assets: (Material | Texture)[] = [material];
    material.schema.forEachAsset(material.values, (asset) => void (asset instanceof Texture && assets.push(asset)));
    return assets;
  }

  dispose(): void {
    for (const part of [this.sower, this.levels, this.baker, this.entries]) part.dispose();
  }
}
