import { defineService, type Point } from '../core/plugin.ts';

/** @internal The element that shows the world, and so takes the mouse and fingers. The renderer provides it. */
export const Surface: Point<HTMLElement> = defineService('surface');
