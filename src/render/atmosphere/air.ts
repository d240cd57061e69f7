import { Fn, float, positionLocal, renderGroup, uniform, vec4 } from 'three/tsl';
import type { Node, NodeMaterial } from 'three/webgpu';
import type { Changes } from '../../core/journal.ts';
import { LightShafts } from '../../scene/atmosphere.ts';
import type { View } from '../../scene/view.ts';
import type { Part, PartTools, Shading } from '../parts/part.ts';
import type { Sight } from '../portals/sight.ts';
import { Bearers } from './bearers.ts';
import { dropFar, type FarMesh, farSheet } from './far.ts';
import { ENDLESS, Media } from './media.ts';
import { type Ray, rayTo } from './rays.ts';
import { Shafts } from './shafts.ts';
import { veilAlong } from './veil.ts';

/** Fog, fog volumes and light shafts. Each material works them out for itself, so they need no pass. */
export class Air implements Part {
  readonly name = 'air';
  /** 0 while the world has nothing that could cloud the air. */
  shaderKey = 0;
  readonly #tools: PartTools;
  readonly #media: Media;
  readonly #dust: Bearers<typeof LightShafts>;
  readonly #shafts: Shafts;
  readonly #first = uniform(0, 'int').setGroup(renderGroup);
  readonly #count = uniform(0, 'int').setGroup(renderGroup);
  /** By position, so that a shader that asks twice works it out once. */
  #veils = new WeakMap<Node, Node<'vec4'>>();
  #sky: { key: string; mesh: FarMesh } | null = null;

  constructor(tools: PartTools) {
    this.#tools = tools;
    this.#media = new Media(tools.engine.world);
    this.#dust = new Bearers(tools.engine.world, LightShafts);
    this.#shafts = new Shafts(tools.lights);
  }

  update(changes: Changes): void {
    const { fogs, volumes } = this.#media;
    fogs.update(changes);
    volumes.update(changes);
    this.#dust.update(changes);
    const key =
      Number(fogs.exists || volumes.exists || this.#dust.exists) +
      2 * Number(volumes.exists) +
      4 * Number(this.#dust.exists);
    if (key !== this.shaderKey) this.#veils = new WeakMap();
    this.shaderKey = key;
  }

  prepare(sights: readonly Sight[]): void {
    if (!this.shaderKey) return;
    const { engine, slots, device, surroundings } = this.#tools;
    const lightIn = (sector: View['sector']): number[] =>
      (surroundings.skyOver(sector)?.white ?? [1, 1, 1]).map((channel) => channel * engine.observer.adaptation);
    this.#media.write(sights, slots.origin, lightIn);
    this.#media.table.upload(device);
    if (surroundings.passthrough) return;
    const sky = { object: this.#skyMesh(), distance: Infinity };
    for (const { layers } of sights) layers[0]?.list.calls.unshift(sky);
  }

  enter(view: View): void {
    if (!this.shaderKey) return;
    [this.#first.value, this.#count.value] = this.#media.legsOf(view) ?? [0, 0];
    this.#shafts.enter(this.#dust.latest(view.sector));
  }

  /** The light that is added along a ray, and in `w` the share that is let through. Call it within a `Fn`. */
  along(ray: Ray, shafts = false): Node<'vec4'> {
    if (!this.shaderKey) return vec4(0, 0, 0, 1);
    return veilAlong(ray, {
      table: this.#media.table,
      first: this.#first,
      count: this.#count,
      hasVolumes: this.#media.volumes.exists,
      scattered: shafts && this.#dust.exists ? this.#shafts.along : undefined,
    });
  }

  #veilAt(position: Node<'vec3'>): Node<'vec4'> {
    const veil = this.#veils.get(position) ?? Fn(() => this.along(rayTo(position), true))().toVar();
    this.#veils.set(position, veil);
    return veil;
  }

  color(rgb: Node<'vec3'>, position: Node<'vec3'>): Node<'vec3'> {
    if (!this.shaderKey) return rgb;
    const veil = this.#veilAt(position);
    return rgb.mul(veil.w).add(veil.rgb);
  }

  /** Fog is tone-mapped, even in front of an unlit surface, which would otherwise stand out from it. */
  material(material: NodeMaterial, _surface: unknown, { variant, purpose }: Shading): void {
    const output = material.outputNode as Node<'vec4'> | null;
    if (!this.shaderKey || !output || purpose !== 'color' || !variant.unlit || material.transparent) return;
    material.outputNode = vec4(output.rgb, output.a.mul(this.#veilAt(positionLocal).w));
  }

  /** Veils the background, wherever nothing is nearer. */
  #skyMesh(): FarMesh {
    const key = `${this.shaderKey} ${this.#tools.lights.shadowed}`;
    if (this.#sky?.key === key) return this.#sky.mesh;
    this.#dropSky();
    const mesh = farSheet(this.#tools.device.renderer, (ray) => {
      const veil = this.along({ ...ray, length: float(ENDLESS) }, true);
      return vec4(veil.rgb, veil.w.oneMinus());
    });
    this.#sky = { key, mesh };
    return mesh;
  }

  #dropSky(): void {
    if (this.#sky) dropFar(this.#sky.mesh);
  }

  dispose(): void {
    this.#dropSky();
    this.#media.table.dispose();
  }
}
