import { attribute, float, frontFacing, normalWorld, varying, varyingProperty, vec2, vec3, vec4 } from 'three/tsl';
import type { Node as ShaderNode } from 'three/webgpu';
import { weightsOf } from '../../bake/weights.ts';
import type { Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { AttributeName } from '../../geometry/geometry.ts';
import { Bake, Baked } from '../../scene/baked.ts';
import { sectorOf } from '../../scene/sectors.ts';
import type { View } from '../../scene/view.ts';
import type { VertexState } from '../extensions.ts';
import { Table } from '../gpu/table.ts';
import type { LightingChoice, Part, PartTools, Shading } from '../parts/part.ts';
import { BakedLight, imagesOf } from './baked-light.ts';
import { ProbeGrid } from './probe-grid.ts';
import { StaleWatch } from './watch.ts';

/** A mode is these bits, and four times the bake's place in the list, counted from 1. */
const [VERTICES, TWO_SIDED] = [1, 2];

/**
 * The front's x and y in the atlas, the back's y, and 1. At the centroid, or an antialiased edge would read beyond its
 * chart. Mesa's llvmpipe takes the perspective of such values from the pixel's middle, which dividing by the 1 undoes.
 */
const written = varying(vec4(0), 'vLightmap').setInterpolation('perspective', 'centroid');
const places = written.xyz.div(written.w);
const [frontLight, backLight] = ['vBakedFront', 'vBakedBack'].map((name) => varyingProperty('vec3', name));

/** Lights meshes from their lightmaps or vertices, and all else from the probes. */
export class Lightmaps implements Part {
  readonly name = 'baked';
  shaderKey = 0;
  readonly #tools: PartTools;
  /** For each slot, the corner and the size of its tile. */
  readonly #tiles = new Table<Float32Array>(new Float32Array(0));
  #bakes: BakedLight[] = [];
  #grid: ProbeGrid | null = null;
  #watch = new StaleWatch();

  constructor(tools: PartTools) {
    this.#tools = tools;
  }

  update(changes: Changes): void {
    const { engine, lights, warn } = this.#tools;
    const { world } = engine;
    if (changes.empty || (this.#bakes.length === 0 && !world.store.components.get(Bake)?.size)) return;
    const isNew = this.#load();
    if (isNew || changes.components.has(Baked)) {
      const shines = (node: Node): boolean => Boolean(node.get(Baked)?.shines) && this.#indexOf(node) >= 0;
      lights.baked = new Set(world.query(Baked).filter(shines));
    }
    if (this.#bakes.length > 0) this.#watch.check(world, changes, warn);
  }

  /** Returns whether the bakes have changed. */
  #load(): boolean {
    const before = this.#bakes;
    const bakes = this.#tools.engine.world.queryDrawn(Bake).flatMap((node) => {
      const values = node.drawn(Bake);
      const images = values && node.shown && imagesOf(values);
      if (!values || !images) return [];
      const isSame = (old: BakedLight): boolean =>
        old.node === node && old.values === values && old.images.every((image, at) => image === images[at]);
      return before.find(isSame) ?? new BakedLight(node, values, images);
    });
    if (bakes.length === before.length && bakes.every((bake, at) => bake === before[at])) return false;
    for (const old of before) if (!bakes.includes(old)) old.dispose();
    this.#bakes = bakes;
    this.#grid = bakes.length > 0 ? new ProbeGrid(bakes[0]) : null;
    this.#watch = new StaleWatch();
    this.shaderKey++;
    this.#tools.restyle();
    return true;
  }

  #indexOf(node: Node): number {
    const owner = node.drawn(Baked)?.bake;
    return this.#bakes.findIndex((bake) => bake.node === owner);
  }

  modeOf(slot: number, node: Node): number {
    const baked = this.#bakes.length > 0 && node.drawn(Baked);
    if (!baked || baked.into === 'probes' || !this.#tools.slots.geometries[slot]?.values.uvs1) return 0;
    const index = this.#indexOf(node);
    if (index < 0) return 0;
    this.#tiles.reserve(slot + 1).set([...baked.corner, ...baked.size], slot * 4);
    this.#tiles.mark(slot, 1);
    return (index + 1) * 4 + (baked.into === 'vertices' ? VERTICES : 0) + (baked.twoSided ? TWO_SIDED : 0);
  }

  attributes(): readonly AttributeName[] {
    return ['uvs1'];
  }

  prepare(): void {
    const { engine, device, surroundings } = this.#tools;
    for (const bake of this.#bakes) {
      const { exposure } = surroundings.of(sectorOf(bake.node)).values;
      const exposed = weightsOf(engine.world, bake.node).map((weight, layer) =>
        bake.values.layers[layer].source === 'studio' ? weight : weight.map((channel) => channel * exposure),
      );
      bake.weigh(exposed, device);
    }
    this.#tiles.upload(device);
  }

  enter({ sector = null }: View): void {
    this.#grid?.enter(
      this.#bakes.findLast(({ node }) => sectorOf(node) === sector),
      this.#tools.slots.origin,
    );
  }

  #bakeOf(shading: Shading | null): BakedLight | undefined {
    return this.#bakes[((shading?.mode ?? 0) >> 2) - 1];
  }

  vertex(_vertex: VertexState, shading: Shading): void {
    const bake = this.#bakeOf(shading);
    if (!bake || shading.purpose !== 'color' || shading.variant.unlit) return;
    const tile = this.#tiles.read(shading.slot).toVar();
    const front = attribute('uv1', 'vec2').mul(tile.zw).add(tile.xy);
    const back = front.add(vec2(0, tile.w));
    if (!(shading.mode & VERTICES)) written.assign(vec4(front, back.y, 1));
    else frontLight.assign(bake.at(front));
    if (shading.mode & VERTICES && shading.mode & TWO_SIDED) backLight.assign(bake.at(back));
  }

  light(choice: LightingChoice, shading: Shading | null): void {
    if (!this.#grid) return;
    const open = this.#tools.surroundings.irradiance;
    const [bake, mode] = [this.#bakeOf(shading), shading?.mode ?? 0];
    const seen = <T extends ShaderNode<'vec2'> | ShaderNode<'vec3'>>(front: T, back: T): T =>
      mode & TWO_SIDED ? (frontFacing.select(front as never, back as never) as never) : front;
    const own = bake && (mode & VERTICES ? seen(frontLight, backLight) : bake.at(seen(places.xy, places.xz)));
    const light = own ?? this.#grid.irradiance(normalWorld, open);
    choice.skipBaked = Boolean(bake);
    choice.irradiance = () => light;
    // Where less light arrives than under the open sky, as much less is mirrored.
    choice.mirrored = light
      .dot(vec3(1))
      .div(open(normalWorld).dot(vec3(1)).max(1e-6))
      .min(float(1));
  }

  dispose(): void {
    for (const bake of this.#bakes) bake.dispose();
    this.#tiles.dispose();
  }
}
