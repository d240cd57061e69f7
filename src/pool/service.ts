import { defineService, type Point } from '../core/plugin.ts';
import type { ValuePool } from './pool.ts';

export type Pool = ValuePool;
/** `engine.get(Pool)`, once the plugin `pool()` is installed. */
export const Pool: Point<Pool> = defineService('pool');
