import {
  attribute,
  float,
  frontFacing,
  int,
  mix,
  normalWorld,
  varying,
  varyingProperty,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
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
import { ChartBounds } from './chart-bounds.ts';
import { ProbeGrid } from './probe-grid.ts';
import { StaleWatch } from './watch.ts';

/** A mode is these bits, and four times the bake's place in the list, counted from 1. */
const [VERTICES, TWO_SIDED] = [1, 2];

/** In the atlas: the front's x and y, and how far below that the back lies. */
const place = varyingProperty('vec3', 'vLightmap');
const chart = varying(vec4(0), 'vChart').setInterpolation('flat', 'either');
const [frontLight, backLight] = ['vBakedFront', 'vBakedBack'].map((name) => varyingProperty('vec3', name));

/** Lights meshes from their lightmaps or vertices, and all else from the probes. */
export class Lightmaps implements Part {
  readonly name = 'baked';
  shaderKey = 0;
  readonly #tools: PartTools;
  /** For each slot, the corner and the size of its tile; and the address of its charts. */
  readonly #tiles = new Table<Float32Array>(new Float32Array(0));
  readonly #charts = new ChartBounds();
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
    this.#charts.clear();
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
    if (!baked || baked.into === 'probes') return 0;
    const [index, values] = [this.#indexOf(node), this.#tools.slots.geometries[slot]?.values];
    if (!values?.uvs1 || !this.#bakes[index]?.holds(baked.size)) return 0;
    const charts = baked.into === 'lightmap' ? this.#charts.addressOf(values, baked.size) : 0;
    this.#tiles.reserve(slot * 2 + 2).set([...baked.corner, ...baked.size, charts], slot * 8);
    this.#tiles.mark(slot * 2, 2);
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
    this.#charts.upload(device);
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
    const [tile, more] = [0, 1].map((texel) => this.#tiles.read(shading.slot.mul(2).add(texel)).toVar());
    const uv = attribute('uv1', 'vec2');
    const front = uv.mul(tile.zw).add(tile.xy);
    if (shading.mode & VERTICES) {
      frontLight.assign(bake.at(front));
      if (shading.mode & TWO_SIDED) backLight.assign(bake.at(front.add(vec2(0, tile.w))));
      return;
    }
    place.assign(vec3(front, tile.w));
    chart.assign(this.#charts.read(int(more.x), uv, tile.zw).mul(tile.zwzw).add(tile.xyxy));
  }

  light(choice: LightingChoice, shading: Shading | null): void {
    if (!this.#grid) return;
    const open = this.#tools.surroundings.irradiance;
    const [bake, mode] = [this.#bakeOf(shading), shading?.mode ?? 0];
    const back = mode & TWO_SIDED ? frontFacing.select(float(0), float(1)) : float(0);
    const atVertices = mode & TWO_SIDED ? mix(frontLight, backLight, back) : frontLight;
    const inAtlas = place.xy.clamp(chart.xy, chart.zw).add(vec2(0, place.z.mul(back)));
    const own = bake && (mode & VERTICES ? atVertices : bake.at(inAtlas));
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
    this.#charts.dispose();
  }
}
