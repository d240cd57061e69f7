import type { ComponentType } from '../core/component.ts';

export const INSIDE_COMPONENTS: readonly ComponentType[] = [];
