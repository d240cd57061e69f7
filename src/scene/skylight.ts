import type { Vec3 } from '../core/math.ts';
import type { Store } from '../core/store.ts';

/** A sky's light on level ground, as it now is: the lux from all around, and the mean from the sun or moon. */
export interface Skylight {
  readonly diffuse: Vec3;
  readonly direct: Vec3;
  /** Towards the sun or moon. */
  readonly direction: Vec3;
}

/** @internal Of the worlds that have the plugin for skies. */
export const skylights = new WeakMap<Store, () => Skylight | null>();
