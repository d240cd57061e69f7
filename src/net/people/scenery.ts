import type { Node } from '../../core/node.ts';
import { ownerOf } from '../../scene/placement.ts';
import { Presence } from '../components.ts';

/** Whether a mesh is no part of a person, nor of their pointer. */
export const isScenery = (mesh: Node): boolean => !ownerOf(mesh, Presence);
