// The change lists for the loop's replica. It holds only the meshes near the stylus, as they are drawn, in the stylus's space.
import { Box3, Matrix4, Vector3 } from 'three';
import { decompose } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { Geometry, GeometryData } from '../geometry/geometry.ts';
import { BOX, HIGH, ROTATION, SCALE } from '../kernels/layout.ts';
import type { AssetRecord, NodeRecord, Patch } from '../net/patch.ts';
import { querySphere } from '../picking/queries.ts';
import { posedGeometry } from '../scene/deform.ts';
import { Feel, type FeelValues } from '../scene/feel.ts';
import { drawnMatrixOf, isWithin } from '../scene/placement.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Slots } from '../visibility/slots.ts';
import { originals } from './dents.ts';

/** In the stylus's metres. The most is wider than a Phantom's workspace, so a stalled frame leaves no holes. */
const RANGE = { least: 0.01, most: 0.3 };
const MOST_MESHES = 256;
/** So many meshes of so many triangles stay in the replica once they are out of range, as their trees take long to build. */
const KEPT = { meshes: 4, triangles: 50_000 };

interface Sent {
  readonly id: number;
  matrix?: Matrix4;
  surface?: { geometry: string; feel: FeelValues; hollow: boolean };
}

/** How a mesh feels. `Slots` must be up to date. */
export function feelOf(mesh: Node): FeelValues {
  for (let node: Node | null = mesh; node; node = node.parent) {
    const feel = node.drawn(Feel);
    if (feel) return feel;
  }
  return Slots.of(mesh.world).materials[mesh.index]?.values.feel ?? Feel.schema.defaults;
}

/** Whether a stylus that `touches` some node, or all, can feel a mesh. */
export function isFelt(mesh: Node, touches: Node | null): boolean {
  if (touches && !(touches.alive && isWithin(mesh, touches))) return false;
  const { stiffness, density } = feelOf(mesh);
  return stiffness + density > 0 && Boolean(Slots.of(mesh.world).geometries[mesh.index]?.triangleCount);
}

export class Surroundings {
  readonly #sent = new Map<Node, Sent>();
  readonly #nodes = new Map<number, Node>();
  readonly #shapes = new Map<Geometry, { readonly id: string; values: GeometryData }>();
  #count = 0;
  #range = RANGE.most;

  /** The one that has this id in the replica. */
  node(id: number): Node | null {
    const node = this.#nodes.get(id);
    return node?.alive ? node : null;
  }

  #select(stylus: Node, base: Matrix4, tip: Vector3, touches: Node | null): Set<Node> {
    const slots = Slots.of(stylus.world);
    const [centre, sector] = [tip.clone().applyMatrix4(base), sectorOf(stylus)];
    const filter = (mesh: Node): boolean => isFelt(mesh, touches);
    const near = querySphere(stylus.world, centre.toArray(), this.#range * base.getMaxScaleOnAxis(), {
      sector,
      filter,
    });
    if (near.length < MOST_MESHES / 2) this.#range = Math.min(this.#range * 1.2, RANGE.most);
    if (near.length > MOST_MESHES) {
      this.#range = Math.max(this.#range / 1.5, RANGE.least);
      centre.sub(new Vector3(...slots.origin));
      const distances = new Map(near.map((mesh) => [mesh, boxOf(slots, mesh).distanceToPoint(centre)]));
      near.sort((a, b) => (distances.get(a) as number) - (distances.get(b) as number)).length = MOST_MESHES;
    }
    const isHeavy = (mesh: Node): boolean => (slots.geometries[mesh.index]?.triangleCount ?? 0) >= KEPT.triangles;
    const kept = [...this.#sent.keys()].filter(
      (mesh) => mesh.alive && isHeavy(mesh) && mesh.shown && sectorOf(mesh) === sector && filter(mesh),
    );
    return new Set([...near, ...kept.slice(-KEPT.meshes)]);
  }

  /** What has changed since the last list. `transfer` gets the buffers that it may give away. */
  list(stylus: Node, tip: Vector3, touches: Node | null, transfer: ArrayBuffer[]): Patch {
    const base = drawnMatrixOf(stylus);
    const meshes = this.#select(stylus, base, tip, touches);
    const [slots, toStylus] = [Slots.of(stylus.world), base.invert()];
    const [assets, nodes, gone, used]: [AssetRecord[], NodeRecord[], string[], Set<Geometry>] = [[], [], [], new Set()];
    for (const mesh of meshes) {
      const drawn = slots.geometries[mesh.index] as Geometry;
      const geometry = posedGeometry(mesh, originals.get(drawn) ?? drawn, true);
      const matrix = drawnMatrixOf(mesh).multiply(new Matrix4().makeTranslation(...geometry.values.origin));
      if (!matrix.premultiply(toStylus).determinant()) {
        meshes.delete(mesh);
        continue;
      }
      used.add(geometry);
      const hollow = slots.materials[mesh.index]?.values.doubleSided ?? false;
      const surface = { geometry: this.#name(geometry, assets, transfer), feel: feelOf(mesh), hollow };
      const record = this.#record(mesh, matrix, surface);
      if (record.position || record.add) nodes.push(record);
    }
    for (const [mesh, { id }] of this.#sent) {
      if (meshes.has(mesh)) continue;
      gone.push(String(id));
      this.#sent.delete(mesh);
      this.#nodes.delete(id);
    }
    const dropped = [...this.#shapes].flatMap(([shape, { id }]) =>
      !used.has(shape) && this.#shapes.delete(shape) ? id : [],
    );
    return { assets, gone, nodes, dropped };
  }

  #record(mesh: Node, matrix: Matrix4, surface: NonNullable<Sent['surface']>): NodeRecord {
    const sent = this.#sent.get(mesh) ?? { id: ++this.#count };
    const record: NodeRecord = { id: String(sent.id), ...(!sent.matrix && { handle: 0, parent: null }) };
    if (!sent.matrix?.equals(matrix)) {
      const local = decompose(matrix.elements);
      record.position = local.slice(0, ROTATION);
      record.rotation = local.slice(ROTATION, SCALE);
      record.scale = local.slice(SCALE);
    }
    const { geometry, feel, hollow } = sent.surface ?? {};
    if (geometry !== surface.geometry || feel !== surface.feel || hollow !== surface.hollow)
      record.add = { Surface: surface };
    this.#sent.set(mesh, Object.assign(sent, { matrix, surface }));
    this.#nodes.set(sent.id, mesh);
    return record;
  }

  /** Copies are handed over, so the loop does not spend its time unpacking them. */
  #name(geometry: Geometry, records: AssetRecord[], transfer: ArrayBuffer[]): string {
    const [known, { values }] = [this.#shapes.get(geometry), geometry];
    const id = known?.id ?? `shape ${++this.#count}`;
    const fields: Record<string, ArrayBufferView | null> = {};
    for (const key of ['positions', 'indices'] as const) {
      if (known && known.values[key] === values[key]) continue;
      const copy = values[key]?.slice() ?? null;
      fields[key] = copy;
      if (copy) transfer.push(copy.buffer);
    }
    if (Object.keys(fields).length > 0) records.push({ id, fields, ...(!known && { kind: 'geometry' }) });
    this.#shapes.set(geometry, { id, values });
    return id;
  }
}

function boxOf({ boxes }: Slots, { index }: Node): Box3 {
  const at = index * BOX;
  return new Box3(new Vector3().fromArray(boxes.data, at), new Vector3().fromArray(boxes.data, at + HIGH));
}
