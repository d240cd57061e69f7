import { Matrix4, Vector3 } from 'three';
import { checkNumbers } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Camera, InSector } from '../scene/components.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Traveller } from './components.ts';
import { follow } from './paths.ts';
import type { PlacedPortal } from './placed.ts';
import type { Portals } from './portals.ts';

interface Whereabouts {
  readonly point: Vector3;
  readonly sector: Node | null;
  /** The camera that stands for the traveller, if any. Another one stands elsewhere, which is no move. */
  readonly camera: Node | null;
}

/** Where each traveller was at the end of the last frame. */
const whereabouts = new WeakMap<Node, Whereabouts>();

/** @internal Cameras whose controllers take them through portals. They neither pass by themselves nor stand for a traveller. */
export const controlledCameras = new WeakSet<Node>();

function matrixOf(node: Node | null): Matrix4 {
  return node ? new Matrix4().fromArray(node.worldMatrix) : new Matrix4();
}

function enter(node: Node, sector: Node | null): void {
  if (sectorOf(node) !== sector) node.set(InSector, { sector });
}

/** Puts a node at a world position, in a sector, or both. Its moves in this frame pass through no portal. */
export function teleport(node: Node, { position, sector }: { position?: Vec3; sector?: Node | null } = {}): void {
  if (position) checkNumbers(position, 3, 'position');
  if (sector) node.world.checkOwn(sector, 'sector');
  if (position) node.setPosition(...new Vector3(...position).applyMatrix4(matrixOf(node.parent).invert()).toArray());
  if (sector !== undefined) enter(node, sector && sectorOf(sector));
  for (let at: Node | null = node; at; at = at.parent) whereabouts.delete(at);
  node.traverse((below) => whereabouts.delete(below));
}

/** The topmost traveller on or above a node, which takes all below it along. */
function carrierOf(node: Node): Node {
  let carrier = node;
  for (let at = node.parent; at; at = at.parent) if (at.get(Traveller)?.enabled) carrier = at;
  return carrier;
}

/** The nodes that pass through portals, each with the camera that stands for it. */
export function travellersOf(world: World, active: Node | null): Map<Node, Node | null> {
  const travellers = new Map<Node, Node | null>(world.query(Traveller).map((node) => [carrierOf(node), null]));
  for (const camera of world.query(Camera)) {
    if (controlledCameras.has(camera)) continue;
    const carrier = carrierOf(camera);
    if (camera === active || !travellers.get(carrier)) travellers.set(carrier, camera);
  }
  for (const node of travellers.keys())
    if (node.get(Traveller)?.enabled === false || controlledCameras.has(node)) travellers.delete(node);
  return travellers;
}

/** Takes travellers through the portals that they have been moved across, or that have swept over them. */
export class Crossings {
  readonly #world: World;
  /** The portals as they stood a frame ago. */
  #earlier: readonly PlacedPortal[] = [];
  #tracked = new Map<Node, Node | null>();

  constructor(world: World) {
    this.#world = world;
  }

  update(portals: Portals, camera: Node | null): void {
    const travellers = travellersOf(this.#world, camera);
    const earlier = new Map(portals.all === this.#earlier ? [] : this.#earlier.map((portal) => [portal.node, portal]));
    // Whoever moves a node takes it across.
    for (const node of travellers.keys()) if (this.#world.isRemote(node)) travellers.delete(node);
    for (const [node, eye] of travellers) this.#move(portals, earlier, node, eye);
    this.#tracked = travellers;
    this.#earlier = portals.all;
  }

  /** For frames with no portals, in which nothing is tracked. */
  rest(): void {
    if (this.#tracked.size > 0) this.#tracked.clear();
  }

  #move(portals: Portals, earlierPortals: ReadonlyMap<Node, PlacedPortal>, node: Node, camera: Node | null): void {
    const { offset, maxStep } = node.get(Traveller) ?? Traveller.schema.defaults;
    const matrix = matrixOf(node);
    const point = camera ? new Vector3(...camera.worldPosition) : new Vector3(...offset).applyMatrix4(matrix);
    const [before, sector] = [whereabouts.get(node), sectorOf(node)];
    whereabouts.set(node, { point, sector, camera });
    if (!before || !this.#tracked.has(node) || before.sector !== sector || before.camera !== camera) return;

    const longest = maxStep * Math.max(1, matrix.getMaxScaleOnAxis());
    const start = (portal: PlacedPortal): Vector3 | null => {
      const earlier = earlierPortals.get(portal.node) ?? portal;
      const from = before.point.clone();
      if (!earlier.toShape.equals(portal.toShape))
        from.applyMatrix4(earlier.toShape).applyMatrix4(portal.toShape.clone().invert());
      return from.distanceTo(point) <= longest ? from : null;
    };
    const passage = follow(portals, start, point, sector);
    if (passage.crossings.length === 0) return;
    const warp = new Matrix4().fromArray(passage.warp);
    if (!warp.equals(new Matrix4()))
      node.setMatrix(matrixOf(node.parent).invert().multiply(warp).multiply(matrix).elements);
    enter(node, passage.sector);
    whereabouts.set(node, { point: new Vector3(...passage.position), sector: passage.sector, camera });
    for (const crossing of passage.crossings) this.#world.events.emit(Traveller.events.crossed, crossing, node);
  }
}
