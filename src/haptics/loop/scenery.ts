// The loop's replica of the world, and the solids that it makes of that.
import { Matrix4, Vector3 } from 'three';
import type { ComponentType } from '../../core/component.ts';
import type { Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { Geometry, type GeometryData } from '../../geometry/geometry.ts';
import type { Channel } from '../../pool/channel.ts';
import type { Dialect } from '../../pool/replica/lists.ts';
import { type ListMessage, Replica } from '../../pool/replica/replica.ts';
import { Surface } from '../protocol.ts';
import { Solid } from './solid.ts';
import { type Job, Tree } from './tree.ts';

/** In metres. What moves farther than this in one frame has been put somewhere else, and sweeps nothing along. */
const JUMP = 0.05;
const TYPES = new Map([['Surface', Surface as ComponentType]]);

const given = (fields: object = {}): Partial<GeometryData> =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, value ?? undefined]));

/** Arrays are adopted unchecked: checking a million triangles would cost the loop many steps. */
const DIALECT: Dialect = {
  types: () => TYPES,
  create: ({ fields }) => new Geometry({ topology: 'triangles', ...given(fields) } as GeometryData),
  edit: (asset, fields) => asset.replace({ ...asset.values, ...given(fields) }),
  fault(_what, error) {
    throw error;
  },
};

const [matrix, point] = [new Matrix4(), new Vector3()];

export class Scenery {
  solids: readonly Solid[] = [];
  readonly #replica: Replica;
  readonly #cursor: Cursor;
  readonly #byId = new Map<string, Solid>();
  readonly #trees = new WeakMap<Geometry, Tree>();
  /** They take turns, so a small shape does not wait for a large one. */
  readonly #jobs = new Map<Geometry, Job<Tree>>();

  constructor(channel: Channel<ListMessage>) {
    this.#replica = new Replica(channel, 'loop', DIALECT);
    this.#cursor = this.#replica.world.cursor();
  }

  /** How many shapes cannot be felt yet. */
  get preparing(): number {
    let count = 0;
    for (const geometry of this.#jobs.keys()) if (!this.#trees.has(geometry)) count++;
    return count;
  }

  /** Takes in the frame's list, if one has come. What has moved glides there in `seconds`. */
  sync(now: number, seconds: number, proxy: Vector3): void {
    if (!this.#replica.sync()) return;
    const changes = this.#cursor.take();
    for (const id of changes.removed) this.#byId.delete(id);
    for (const asset of [...changes.addedAssets, ...changes.editedAssets.keys()]) this.#queue(asset as Geometry);
    changes.forEachNode((node) => {
      const solid = this.#dress(node);
      if (!solid || matrix.fromArray(node.matrix).equals(solid.destination)) return;
      const jump = point.copy(proxy).applyMatrix4(solid.inverse).applyMatrix4(matrix).distanceTo(proxy);
      if (jump > JUMP) solid.put(matrix);
      else solid.glide(matrix, now, seconds);
    });
    if (!changes.empty) this.solids = [...this.#byId.values()];
  }

  #queue(geometry: Geometry): void {
    const { positions, indices } = geometry.values;
    const tree = this.#trees.get(geometry) ?? null;
    const isCurrent = tree?.positions === positions && tree.indices === indices;
    if (!isCurrent && !this.#jobs.has(geometry)) this.#jobs.set(geometry, Tree.build({ positions, indices }, tree));
  }

  /** A node has a solid once its geometry has a tree. */
  #dress(node: Node, refitted?: Tree): Solid | undefined {
    const surface = node.get(Surface);
    const tree = surface?.geometry && this.#trees.get(surface.geometry);
    if (!surface || !tree) return void this.#byId.delete(node.id);
    const { feel, hollow } = surface;
    const solid = this.#byId.get(node.id) ?? new Solid(Number(node.id), tree, matrix.fromArray(node.matrix), feel);
    if (solid.tree !== tree) {
      const hasFlexed = solid.tree === refitted && tree.shift !== null;
      solid.treeBefore = hasFlexed ? (solid.treeBefore ?? solid.tree) : null;
      solid.fresh ||= !hasFlexed;
      solid.tree = tree;
      solid.measure();
    }
    this.#byId.set(node.id, Object.assign(solid, { feel, hollow }));
    return solid;
  }

  /** Builds trees for as long as `hasTime` says. */
  work(hasTime: () => boolean): void {
    const { world } = this.#replica;
    for (const [geometry, job] of this.#jobs) {
      if (!hasTime()) return;
      const step = job.next();
      this.#jobs.delete(geometry);
      if (!step.done) {
        if (world.assets.has(geometry)) this.#jobs.set(geometry, job);
        continue;
      }
      const before = this.#trees.get(geometry);
      this.#trees.set(geometry, step.value);
      for (const node of world.roots) if (node.get(Surface)?.geometry === geometry) this.#dress(node, before);
      this.solids = [...this.#byId.values()];
      this.#queue(geometry);
    }
  }
}
