import type { ComponentType } from '../core/component.ts';

export const UI_COMPONENTS: readonly ComponentType[] = [];
