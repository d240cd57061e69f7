import type { ComponentType } from '../core/component.ts';
import { PANEL_COMPONENTS } from './panels/components.ts';
import { TEXT_COMPONENTS } from './text/components.ts';

export const UI_COMPONENTS: readonly ComponentType[] = [...TEXT_COMPONENTS, ...PANEL_COMPONENTS];
