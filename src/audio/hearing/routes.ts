// The ways by which sound reaches the listener: straight, or through portals.
import { Matrix4, Vector2, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { type PlacedPortal, SKIN } from '../../portals/placed.ts';
import { Portals } from '../../portals/portals.ts';
import { contains, type Shape } from '../../portals/shape.ts';
import type { Listener } from './listener.ts';

const MOST_PORTALS = 4;
const MOST_ROUTES = 32;
/** Routes are found anew when the listener has moved this many metres. */
const STALE = 0.25;

/** A portal, placed in the listener's space. */
interface Gate {
  readonly shape: Shape;
  readonly toShape: Matrix4;
  readonly fromShape: Matrix4;
}

interface Route {
  readonly gates: readonly Gate[];
  readonly sector: Node | null;
  /** From the listener's space to the far one, and back. */
  readonly warp: Matrix4;
  readonly unwarp: Matrix4;
  readonly scale: number;
  /** In the far space: a point just past the last gate, or the listener. */
  readonly entry: Vector3;
  /** About how far that is from the listener. */
  readonly length: number;
}

/** How one source's sound travels: straight to `goal`, and then `rest` metres on to the listener. */
export class Path {
  /** In the source's space: the listener, or a point in the first portal that the sound meets. */
  readonly goal = new Vector3();
  rest = 0;
  /** The source's metres for each of the listener's. */
  scale = 1;
  direct = true;
  /** In the listener's space, unless it is direct: where the sound comes out of the last portal. */
  readonly mouth = new Vector3();
}

const [image, from, near, far, mouth] = Array.from({ length: 5 }, () => new Vector3());
const [flat, edge, foot, best] = Array.from({ length: 4 }, () => new Vector2());

/** Moves `start` to where the line from it to `end` passes a gate, or to the nearest point of the gate's rim. */
function passGate({ shape, toShape, fromShape }: Gate, start: Vector3, end: Vector3): void {
  near.copy(start).applyMatrix4(toShape);
  far.copy(end).applyMatrix4(toShape);
  near.lerp(far, Math.abs(near.z) / (Math.abs(near.z) + Math.abs(far.z) || 1));
  best.copy(flat.set(near.x, near.y));
  if (!contains(shape, flat)) {
    const { corners } = shape;
    best.copy(corners[0]);
    for (let i = 0; i < corners.length; i++) {
      edge.subVectors(corners[(i + 1) % corners.length], corners[i]);
      const along = foot.subVectors(flat, corners[i]).dot(edge) / edge.lengthSq();
      foot.copy(corners[i]).addScaledVector(edge, Math.min(Math.max(along, 0), 1));
      if (foot.distanceToSquared(flat) < best.distanceToSquared(flat)) best.copy(foot);
    }
  }
  start.set(best.x, best.y, 0).applyMatrix4(fromShape);
}

function extend(route: Route, portal: PlacedPortal, length: number): Route {
  const toShape = portal.toShape.clone().multiply(route.warp);
  const warp = portal.warp.clone().multiply(route.warp);
  const entry = portal.box.getCenter(new Vector3());
  portal.plane.projectPoint(entry.clone(), entry).addScaledVector(portal.plane.normal, -1e-3);
  return {
    gates: [...route.gates, { shape: portal.shape, toShape, fromShape: toShape.clone().invert() }],
    sector: portal.to,
    warp,
    unwarp: warp.clone().invert(),
    scale: route.scale * portal.scale,
    entry: entry.applyMatrix4(portal.warp),
    length,
  };
}

export class Routes {
  readonly #listener: Listener;
  #routes: Route[] = [];
  #found: { portals: readonly PlacedPortal[]; sector: Node | null; at: Vector3 } | undefined;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Whether the listener faces any portal. */
  get any(): boolean {
    return this.#routes.length > 0;
  }

  /** Finds the shortest routes from where the listener is. */
  update(world: World): void {
    const { position, sector } = this.#listener;
    const portals = Portals.of(world);
    const found = this.#found;
    if (
      found?.portals === portals.all &&
      (portals.empty || (found.sector === sector && found.at.distanceTo(position) < STALE))
    )
      return;
    this.#found = { portals: portals.all, sector, at: position.clone() };
    this.#routes = [];
    const none = new Matrix4();
    let route: Route = { gates: [], sector, warp: none, unwarp: none, scale: 1, entry: position, length: 0 };
    const open: { route: Route; portal: PlacedPortal; length: number }[] = [];
    while (this.#routes.length < MOST_ROUTES) {
      for (const portal of route.gates.length < MOST_PORTALS ? portals.in(route.sector) : []) {
        const height = portal.plane.distanceToPoint(route.entry);
        // The way back out of the last portal leads nowhere new.
        const isWayBack = route.gates.length > 0 && portal.box.distanceToPoint(route.entry) < 0.01;
        if (portal.mirror || height < -SKIN || isWayBack) continue;
        open.push({ route, portal, length: route.length + portal.box.distanceToPoint(route.entry) / route.scale });
      }
      const next = open.sort((a, b) => b.length - a.length).pop();
      if (!next) return;
      route = extend(next.route, next.portal, next.length);
      this.#routes.push(route);
    }
  }

  /** Fills in the shortest path from a point. Returns false if there is none. */
  find(position: Vector3, sector: Node | null, path: Path): boolean {
    const ear = this.#listener.position;
    let shortest = sector === this.#listener.sector ? position.distanceTo(ear) : Infinity;
    path.goal.copy(ear);
    path.rest = 0;
    path.scale = 1;
    path.direct = true;
    for (const route of this.#routes) {
      if (route.sector !== sector || image.copy(position).applyMatrix4(route.unwarp).distanceTo(ear) >= shortest)
        continue;
      let rest = 0;
      from.copy(ear);
      for (const gate of route.gates) {
        const { x, y, z } = from;
        passGate(gate, from, image);
        // In the doorway itself, the sound comes from the source.
        if (gate === route.gates[0]) mouth.copy(from.distanceTo(ear) > 1e-3 ? from : image);
        rest += Math.hypot(from.x - x, from.y - y, from.z - z);
      }
      const length = rest + from.distanceTo(image);
      if (length >= shortest) continue;
      shortest = length;
      path.goal.copy(from).applyMatrix4(route.warp);
      path.mouth.copy(mouth);
      path.rest = rest;
      path.scale = route.scale;
      path.direct = false;
    }
    return shortest < Infinity;
  }
}
