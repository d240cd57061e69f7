import { UNSAVED } from '../core/facts.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Camera } from '../scene/components.ts';
import { drawsAside } from '../scene/observer.ts';
import { CONTROLLERS } from './components.ts';

/** The scene's own cameras that no controller moves. */
export function standingCameras(world: World): Node[] {
  return world
    .query(Camera)
    .filter((node) => !node.tags.includes(UNSAVED) && !drawsAside(node) && !CONTROLLERS.some((type) => node.has(type)));
}
