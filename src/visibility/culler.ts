import type { Bounds } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { definePoint, type Point } from '../core/plugin.ts';
import type { View } from '../scene/view.ts';

/** One view to cull. Meshes are named by numbers, which hold for this call. */
export interface CullQuery {
  readonly view: View;
  /** Whether the view is a light's, and so wants the meshes that cast shadows. */
  readonly shadow: boolean;
  /** The meshes whose boxes reach into the view. */
  inFrustum(): Uint32Array;
  /** Those of them that the built-in culler would keep. */
  inSight(): Uint32Array;
  node(mesh: number): Node;
  /** In the world. */
  bounds(mesh: number): Bounds;
}

/** Decides what each view draws. Levels of detail are chosen afterwards. */
export interface Culler {
  readonly name: string;
  cull(query: CullQuery): Iterable<number>;
}

/** The latest that a plugin has added takes the place of the built-in culler. */
export const Cullers: Point<Culler> = definePoint('cullers');
