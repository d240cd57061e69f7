import type { Vec3 } from '../core/math.ts';
import type { Store } from '../core/store.ts';

/** @internal Of the worlds that have the plugin for skies: the lux that the sky now sheds on level ground, less the sun's and moon's own. */
export const skylights = new WeakMap<Store, () => Vec3>();
