import type { Plugin } from '../core/plugin.ts';

export interface PhysicsOptions {
  threads?: number;
}

export function physics(_options: PhysicsOptions = {}): Plugin {
  return { name: 'physics', setup() {} };
}
