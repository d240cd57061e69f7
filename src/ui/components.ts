import type { ComponentType } from '../core/component.ts';
import { PANEL_COMPONENTS } from './panels/components.ts';

export const UI_COMPONENTS: readonly ComponentType[] = [...PANEL_COMPONENTS];
