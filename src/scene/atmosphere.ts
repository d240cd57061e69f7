import type { ComponentType } from '../core/component.ts';

export const ATMOSPHERE_COMPONENTS: readonly ComponentType[] = [];
