// Draws one of everything that the world could show, into targets of one pixel, so that three builds its shaders now.
import { type BufferGeometry, DepthTexture, FloatType, type Mesh, type Object3D, RenderTarget } from 'three/webgpu';
import { Portals } from '../../portals/portals.ts';
import { Sector } from '../../scene/components.ts';
import type { View } from '../../scene/view.ts';
import type { Batch, Manner } from '../batching/batch.ts';
import type { Batcher } from '../batching/batcher.ts';
import type { DrawList, DrawLists } from '../batching/draw-lists.ts';
import { InstancedBatch } from '../batching/instanced.ts';
import type { Drawn } from '../drawers/drawer.ts';
import type { Drawings } from '../drawers/drawings.ts';
import { ViewCamera } from '../gpu/view-camera.ts';
import { Layers } from '../inside/layers.ts';
import { Phase } from '../inside/modes.ts';
import type { PartTools } from '../parts/part.ts';
import { Meter } from '../passes/meter.ts';
import { sceneTarget } from '../passes/picture.ts';
import { Strokes } from '../portals/strokes.ts';
import { HeldPipelines } from './pipelines.ts';

export interface RehearsalTools {
  readonly parts: PartTools;
  readonly batcher: Batcher;
  readonly lists: DrawLists;
  readonly drawings: Drawings;
}

/** A kind of view that things may be drawn in. three builds shaders apart for the two projections. */
interface Setting extends Pick<Manner, 'purpose' | 'mirrored'> {
  readonly view: View;
  readonly key: string;
}

/** By keys that are equal where the shaders and pipelines would be. */
type Jobs = Map<string, () => void>;

const NOTHING = { level: 0, first: 0, count: 0, firstPose: 0, firstMorph: 0, tangle: null };

function layoutOf({ attributes, index }: BufferGeometry): string {
  return `${Object.keys(attributes)} ${index !== null}`;
}

/** Equal for objects that share their shaders and pipelines. */
function keyOf(object: Object3D): string {
  const { material, geometry } = object as Partial<Mesh>;
  if (!geometry || !material || Array.isArray(material)) return `${object.id} ${object.children.map(keyOf)}`;
  return `${material.uuid} ${layoutOf(geometry)} ${object.matrixWorld.determinantAffine() < 0}`;
}

export class Rehearsal {
  readonly pipelines: HeldPipelines;
  /** That of the programs which it is for. */
  readonly version: number;
  readonly #tools: RehearsalTools;
  readonly #camera: ViewCamera;
  readonly #targets: Record<Manner['purpose'], RenderTarget>;
  readonly #done = new Set<string>();
  /** Copies of things whose own are made only when needed, and then find their pipelines built. */
  readonly #props: { dispose(): void }[] = [];

  constructor(tools: RehearsalTools) {
    const { device, features, programs } = tools.parts;
    this.pipelines = new HeldPipelines(device.renderer);
    this.version = programs.version;
    this.#tools = tools;
    this.#camera = new ViewCamera(device.renderer);
    this.#targets = {
      color: Object.assign(sceneTarget(features), { resolveDepthBuffer: true }),
      depth: new RenderTarget(1, 1, { count: 0, depthTexture: new DepthTexture(1, 1, FloatType) }),
    };
  }

  /** Call it on a prepared frame. It builds at least one thing, and more until `deadline`. */
  work(view: View, deadline: number, inBackground: boolean): { loaded: number; total: number } {
    const due = [...this.#jobs(view)].filter(([key]) => !this.#done.has(key));
    const total = this.#done.size + due.length;
    this.pipelines.after(() => {
      for (const [key, job] of due) {
        this.#done.add(key);
        job();
        if (performance.now() > deadline) return;
      }
    }, inBackground);
    return { loaded: this.#done.size, total };
  }

  /** Has one impostor of each kind baked, since none can be drawn before that. */
  claimImpostors(): void {
    const claimed = new Set<string>();
    for (const batch of this.#tools.batcher.batches) {
      const impostor = batch instanceof InstancedBatch && batch.impostor;
      if (!impostor || claimed.has(batch.shaderKey)) continue;
      if (impostor.claim() || impostor.isQueued) claimed.add(batch.shaderKey);
    }
  }

  #jobs(view: View): Jobs {
    const { parts, drawings } = this.#tools;
    const jobs: Jobs = new Map();
    const rare = parts.data.parts.all.flatMap((part) => part.rare?.() ?? []);
    const drawn = [...rare, ...drawings.rare(), ...this.#backdrops()];
    const settings = this.#settings(view, rare.length > 0);
    for (const setting of settings) {
      const own = parts.data.parts.all.flatMap((part) => part.rareSolids?.(setting) ?? []);
      const eraser = { object: parts.lights.atlas.eraser, distance: 0 };
      for (const one of [...(setting.purpose === 'color' ? drawn : [eraser]), ...own])
        jobs.set(`${setting.key} ${keyOf(one.object)}`, () => this.#draw(setting, [one]));
      this.#addMeshes(jobs, setting);
    }
    this.#addPasses(jobs, settings[0], drawn);
    return jobs;
  }

  /** `looksDown` is for parts that map the world from above, as the weather does to find roofs. */
  #settings(view: View, looksDown: boolean): Setting[] {
    const { engine, lights } = this.#tools.parts;
    const hasMirrors = Portals.of(engine.world).all.some(({ warp }) => warp.determinant() < 0);
    const { directional, local } = lights.shadowed ? lights.placed.needs.shadows : { directional: false, local: false };
    const kinds = [
      ['color', view.orthographic, false, true],
      ['color', view.orthographic, true, hasMirrors],
      ['depth', true, false, directional || looksDown],
      ['depth', false, false, local],
    ] as const;
    return kinds
      .filter(([, , , isNeeded]) => isNeeded)
      .map(([purpose, orthographic, mirrored]) => ({
        ...{ purpose, mirrored, view: { ...view, orthographic } },
        key: `${purpose} ${orthographic} ${mirrored}`,
      }));
  }

  #backdrops(): Drawn[] {
    const { engine, surroundings } = this.#tools.parts;
    return [null, ...engine.world.queryDrawn(Sector)].flatMap((sector) => {
      const object = surroundings.of(sector).backdrop;
      return object ? { object, distance: Infinity } : [];
    });
  }

  #addMeshes(jobs: Jobs, setting: Setting): void {
    const { batcher, parts } = this.#tools;
    const { purpose, mirrored } = setting;
    const layerRoom =
      purpose === 'color' && batcher.tangles.bySlot.size > 0 ? this.#layers.roomIn(setting.view, [1]) : 0;
    const add = (batch: Batch, fades: boolean): void => {
      const { variant, sorted, textures } = batch.style;
      if (purpose === 'depth' && variant.topology !== 'triangles') return;
      const phases = sorted && textures.length < layerRoom ? [0, ...Object.values(Phase)] : [0];
      for (const staged of fades && parts.culling.settings.lod ? [false, true] : [false])
        for (const phase of phases) {
          const key = `${setting.key} ${staged} ${phase} ${batch.shaderKey}`;
          if (jobs.has(key)) continue;
          const target = phase === Phase.Absorb ? this.#layers.absorbedFor(this.#targets.color) : undefined;
          jobs.set(key, () => this.#draw(setting, [{ ...NOTHING, batch, purpose, mirrored, staged, phase }], target));
        }
    };
    for (const batch of batcher.batches) {
      const impostor = batch instanceof InstancedBatch && batch.impostor?.isBaked ? [batch.impostor] : [];
      for (const form of batch ? [batch, ...batch.coarser, ...impostor] : []) add(form, true);
    }
    const { caps, lines = [] } = batcher.companions ?? {};
    for (const batch of [caps, ...lines].flatMap((some) => some?.batches ?? [])) if (batch) add(batch, false);
  }

  get #layers(): Layers {
    return this.#tools.parts.data.parts.all.find((part) => part instanceof Layers) as Layers;
  }

  /** What is drawn between or besides a view's meshes. */
  #addPasses(jobs: Jobs, setting: Setting, drawn: readonly Drawn[]): void {
    const { batcher, parts } = this.#tools;
    const { distances, behind, device, data, engine } = parts;
    const [target, [tangle]] = [this.#targets.color, batcher.tangles.bySlot.values()];
    const add = (name: string, isNeeded: unknown, job: () => void): void => {
      if (!isNeeded) return;
      jobs.set(name, () => {
        this.#draw(setting, []);
        job();
      });
    };
    const layered = tangle && this.#layers.roomIn(setting.view, [1]) > 0;
    const readsColor = drawn.some((one) => one.readsColor);
    add('distances', layered || drawn.some((one) => one.readsDepth), () => distances.take(target, this.#camera));
    add('behind', readsColor, () => behind.take(target));
    add('weights', layered, () => this.#layers.weigh(tangle, setting.view, target, () => this.#absorbNothing(setting)));
    add('portals', !Portals.of(engine.world).empty, () => {
      const strokes = new Strokes();
      strokes.begin();
      strokes.end();
      this.#draw(setting, [{ object: strokes.blanks(), distance: 0 }]);
      this.#props.push(strokes);
    });
    add('matrices', true, () => data.matrices.rehearse(device));
    const adapts = [...engine.observer.environments.values()].some(({ autoExposure }) => autoExposure > 0);
    add('meter', adapts, () => {
      const meter = new Meter(device.renderer);
      meter.measure([target.texture], 1);
      this.#props.push(meter);
    });
  }

  #absorbNothing(setting: Setting): void {
    this.#draw(setting, [], this.#layers.absorbedFor(this.#targets.color));
  }

  #draw({ purpose, mirrored, view }: Setting, calls: DrawList['calls'], target = this.#targets[purpose]): void {
    const { lists, parts } = this.#tools;
    const { renderer } = parts.device;
    renderer.autoClear = false;
    renderer.setRenderTarget(target);
    const list = { purpose, mirrored, calls, visible: 0, firstMark: 0, byEye: false };
    lists.draw(renderer, this.#camera.show(view, parts.slots.origin), list);
  }

  dispose(): void {
    this.pipelines.release();
    for (const part of [...Object.values(this.#targets), ...this.#props]) part.dispose();
  }
}
