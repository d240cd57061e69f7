import type { ComponentType } from '../core/component.ts';

export const BAKED_COMPONENTS: readonly ComponentType[] = [];
