// Reflection probes: when each is taken, and how shaders blend them.
import { Fn, float, If, Loop, positionLocal, renderGroup, uniform, uniformArray, vec3 } from 'three/tsl';
import { Color, Matrix4, type Node as ShaderNode, Vector3, Vector4 } from 'three/webgpu';
import type { ComponentValues } from '../../../core/component.ts';
import type { Changes } from '../../../core/journal.ts';
import type { Node } from '../../../core/node.ts';
import { Environment } from '../../../scene/environment.ts';
import { ReflectionProbe } from '../../../scene/light.ts';
import { sectorOf } from '../../../scene/sectors.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import type { DrawList, DrawLists } from '../../batching/draw-lists.ts';
import { ViewCamera } from '../../gpu/view-camera.ts';
import type { Part, PartTools } from '../../parts/part.ts';
import type { Radiance } from '../ambient.ts';
import { CUBE_AXES, facing, square } from '../shadow-views.ts';
import { FACE, MOST_PROBES, ProbeAtlas } from './atlas.ts';

interface Probe {
  readonly node: Node;
  readonly values: ComponentValues<typeof ReflectionProbe>;
  readonly position: Vector3;
  readonly sector: Node | null;
  readonly row: number;
  /** What it was last taken from, when, and at what exposure. */
  taken: { key: string; version: number; time: number; exposure: number } | null;
}

/** The middle of its box and its row; half of the box and its blend; where it was taken from and its gain. */
const TEXELS = 3;
/** In seconds. A probe with no `rate` follows lights that keep changing no more often than this. */
const PAUSE = 0.5;

export class Probes implements Part {
  readonly name = 'probes';
  shaderKey = false;
  readonly #tools: PartTools;
  readonly #camera: ViewCamera;
  readonly #vectors = Array.from({ length: MOST_PROBES * TEXELS }, () => new Vector4());
  readonly #numbers = uniformArray<'vec4'>(this.#vectors, 'vec4').setGroup(renderGroup);
  readonly #count = uniform(0, 'int').setGroup(renderGroup);
  #atlas: ProbeAtlas | null = null;
  #probes: Probe[] = [];
  #due: { probe: Probe; faces: { view: View; list: DrawList }[] }[] = [];
  /** Counts changes to the world, and those that every probe follows. */
  #version = 0;
  #epoch = 0;
  #isTaking = false;

  constructor(tools: PartTools) {
    this.#tools = tools;
    this.#camera = new ViewCamera(tools.device.renderer);
  }

  update(changes: Changes): void {
    if (!changes.empty) this.#version++;
    if (changes.components.has(Environment)) this.#epoch++;
  }

  /** For what the journal does not hold, such as an image that has been decoded. */
  outdate(): void {
    this.#epoch++;
  }

  /** Chooses those that are nearest to a view. */
  follow(view: View | undefined): void {
    const { engine, device, features } = this.#tools;
    const nodes = engine.world.queryDrawn(ReflectionProbe);
    if (nodes.length + this.#probes.length === 0) return;
    const eye = new Vector3(...(view ? judgedFrom(view) : [0, 0, 0]));
    const all = nodes.flatMap((node) => {
      const [values, position] = [node.drawn(ReflectionProbe), new Vector3().fromArray(node.drawnMatrix, 12)];
      return values && node.shown && Number.isFinite(position.length())
        ? { node, values, position, sector: sectorOf(node) }
        : [];
    });
    const nearest = all.sort((a, b) => a.position.distanceTo(eye) - b.position.distanceTo(eye)).slice(0, MOST_PROBES);
    const kept = new Map(
      this.#probes.flatMap((probe) => (nearest.some(({ node }) => node === probe.node) ? [[probe.node, probe]] : [])),
    );
    const free = Array.from({ length: MOST_PROBES }, (_, row) => row).filter(
      (row) => ![...kept.values()].some((probe) => probe.row === row),
    );
    const volume = ({ values: { size } }: Probe): number => Math.abs(size[0] * size[1] * size[2]);
    this.#probes = nearest
      .map((probe) => ({ taken: null, ...(kept.get(probe.node) ?? { row: free.pop() as number }), ...probe }))
      .sort((a, b) => volume(a) - volume(b) || a.node.serial - b.node.serial);
    if (this.#probes.length === 0 || this.#atlas) return;
    this.#atlas = new ProbeAtlas(device.renderer, features);
    this.shaderKey = true;
  }

  #keyOf({ position, sector }: Probe): string {
    return `${this.#epoch} ${this.#tools.lights.placed.edits} ${position.toArray()} ${sector?.serial}`;
  }

  #isDue(probe: Probe): boolean {
    const [{ taken, values }, { time, paused }] = [probe, this.#tools.engine.clock];
    if (!taken) return true;
    const since = time - taken.time;
    const isTime = since <= 0 || paused || since >= (values.rate > 0 ? 1 / values.rate : PAUSE) - 1e-6;
    return isTime && (taken.key !== this.#keyOf(probe) || (values.rate > 0 && taken.version !== this.#version));
  }

  get animated(): boolean {
    return this.#probes.length > 0 && this.#probes.some((probe) => this.#isDue(probe));
  }

  /** Culls for those that are due, and returns their views, which need light too. */
  cull(lists: DrawLists, like: View | undefined): View[] {
    const { near = 0.1, far = 5000 } = like ?? {};
    this.#due = this.#probes
      .filter((probe) => this.#isDue(probe))
      .map((probe) => ({
        probe,
        faces: CUBE_AXES.map((axis) => {
          const lens = { orthographic: false, near: near || 0.1, far: Math.min(far, (near || 0.1) * 1e5), aside: true };
          const view = { ...square(1), ...lens, pose: facing(probe.position, axis), sector: probe.sector };
          return { view, list: lists.cull(view, 'color', [FACE, FACE]) };
        }),
      }));
    return this.#due.flatMap(({ faces }) => faces.map(({ view }) => view));
  }

  take(lists: DrawLists): void {
    const [{ device, data, lights, surroundings, slots, engine }, atlas] = [this.#tools, this.#atlas];
    const { renderer } = device;
    this.#isTaking = true;
    for (const { probe, faces } of atlas ? this.#due.splice(0) : []) {
      const { values, backdrop } = surroundings.enter(probe.sector);
      data.exposure.value = values.exposure;
      surroundings.aspect.value = 1;
      lights.enter(probe.sector);
      for (const { view, list } of faces) {
        for (const part of data.parts.all) part.enter?.(view);
        renderer.setRenderTarget(atlas?.face ?? null);
        renderer.setClearColor(new Color(...values.background), 1);
        renderer.setClearDepth(1);
        renderer.autoClear = true;
        lists.draw(renderer, this.#camera.show(view, slots.origin), list, undefined, backdrop);
        atlas?.addFace(new Matrix4().extractRotation(view.pose));
      }
      atlas?.finish(probe.row);
      probe.taken = {
        key: this.#keyOf(probe),
        version: this.#version,
        time: engine.clock.time,
        exposure: values.exposure,
      };
    }
    this.#isTaking = false;
  }

  /** One that is being taken sees no other, so that the order does not matter. */
  enter({ sector = null }: View): void {
    if (!this.#atlas) return;
    const [{ surroundings, slots }, vectors] = [this.#tools, this.#vectors];
    const own = this.#isTaking ? [] : this.#probes.filter((probe) => probe.sector === sector && probe.taken);
    this.#count.value = own.length;
    for (const [index, { values, position, row, taken }] of own.entries()) {
      const from = position.clone().sub(new Vector3(...slots.origin));
      const gain = (values.intensity * surroundings.of(sector).values.exposure) / (taken?.exposure || 1);
      const [x, y, z] = values.size.map((side) => Math.abs(side) / 2);
      vectors[index * TEXELS].set(
        ...from
          .clone()
          .add(new Vector3(...values.offset))
          .toArray(),
        row,
      );
      vectors[index * TEXELS + 1].set(x, y, z, Math.max(values.blend, 1e-6));
      vectors[index * TEXELS + 2].set(...from.toArray(), gain);
    }
  }

  /** Lays the probes over what would be mirrored without them. The smallest has the first say. */
  over(beyond: Radiance): Radiance {
    const atlas = this.#atlas;
    if (!atlas) return beyond;
    return (direction, roughness) =>
      Fn(() => {
        const [way, blur, outer] = [direction.toVar(), roughness.toVar(), beyond(direction, roughness).toVar()];
        const [sum, left] = [vec3(0).toVar(), float(1).toVar()];
        Loop(this.#count, ({ i }) => {
          const [middle, half, from] = [0, 1, 2].map(
            (at) => this.#numbers.element(i.mul(TEXELS).add(at)).toVar() as ShaderNode<'vec4'>,
          );
          const within = positionLocal.sub(middle.xyz).toVar();
          const share = within.abs().sub(half.xyz).max(0).length().div(half.w).oneMinus().max(0).mul(left).toVar();
          If(share.greaterThan(0), () => {
            const exits = half.xyz
              .sub(within.mul(way.step(0).mul(2).sub(1)))
              .div(way.abs().max(1e-6))
              .toVar();
            const hit = positionLocal.add(way.mul(exits.x.min(exits.y).min(exits.z).max(0)));
            sum.addAssign(atlas.read(middle.w, hit.sub(from.xyz).toVar(), blur).mul(share.mul(from.w)));
            left.subAssign(share);
          });
        });
        return sum.add(outer.mul(left));
      })();
  }

  dispose(): void {
    this.#atlas?.dispose();
  }
}
