import { Matrix4, Vector3 } from 'three';
import type { ComponentType } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import type { Gaze, Watched } from '../input/rig/view.ts';
import type { Input } from '../input/service.ts';
import { throughPortals } from '../portals/paths.ts';
import { Portals } from '../portals/portals.ts';
import { drawnMatrixOf, living, type Placement, warped } from '../scene/placement.ts';

/** What moves one camera. All that must last is in its component; this holds only what smooths. */
export abstract class Controller<Values extends object = object> {
  protected readonly engine: Watched;
  protected readonly node: Node;
  readonly type: ComponentType<Values, never>;
  /** Of those that follow something. */
  gaze: Gaze | undefined;

  constructor(engine: Watched, node: Node, type: ComponentType<Values, never>) {
    this.engine = engine;
    this.node = node;
    this.type = type;
  }

  protected get values(): Values {
    return this.node.get(this.type) as Values;
  }

  protected write(changes: Partial<Values>): void {
    this.node.set(this.type, changes as never);
  }

  get target(): Node | null {
    return living((this.values as { target?: Node | null }).target);
  }

  get locksPointer(): boolean {
    return (this.values as { pointerLock?: boolean }).pointerLock === true;
  }

  /** Reads the user's actions, while this camera is the active one. */
  steer(_input: Input): void {}

  /** Its target has passed a portal. */
  carry(_warp: Matrix4, _scale: number): void {}

  abstract update(dt: number): void;
}

/** The yaw of a node's -Z as it is drawn, even where that is straight up or down. */
export function headingOf(node: Node): number {
  return headingIn(drawnMatrixOf(node));
}

export function headingIn({ elements: m }: Matrix4): number {
  const steep = Math.hypot(m[8], m[10]) < 0.3 * Math.abs(m[9]);
  return steep ? Math.atan2(-m[2], m[0]) : Math.atan2(m[8], m[10]);
}

/** How far a warp turns a heading. */
export function turnOf(yaw: number, warp: Matrix4): number {
  return headingIn(new Matrix4().makeRotationY(yaw).premultiply(warp)) - yaw;
}

/** Where a pose really is, if it is reached in a straight line from `from`. */
export function reachedFrom(world: World, from: Vector3, placement: Placement): Placement {
  if (Portals.of(world).empty || !Number.isFinite(from.length() + placement.position.length())) return placement;
  const passage = throughPortals(world, from.toArray(), placement.position.toArray(), living(placement.sector));
  return passage.crossings.length > 0
    ? warped(placement, new Matrix4().fromArray(passage.warp), passage.sector)
    : placement;
}

/** The place that physics has a node in. What is drawn lags that, and may still be on the other side of a portal. */
export function settledAbove(target: Node, height: number): Vector3 {
  return new Vector3(...target.worldPosition).add(new Vector3(0, height, 0));
}
