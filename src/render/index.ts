export type { DebugOptions } from './debug/debug-views.ts';
export {
  type Drawer,
  type DrawerFrame,
  Drawers,
  type DrawerTable,
  type DrawerTools,
  type DrawerView,
  type Drawing,
  type Drawn,
} from './drawers/drawer.ts';
export {
  type EffectInputs,
  type Hook,
  Hooks,
  type Pass,
  type PassContext,
  Passes,
  type PassStep,
  type SlotColumn,
  SlotColumns,
  type SurfaceState,
  type VertexState,
} from './extensions.ts';
export type { Governor, Trade } from './governor.ts';
export type { Backend } from './gpu/device.ts';
export { Graphics, type RenderStats } from './graphics.ts';
export { type Shader, type ShaderInputs, Shaders } from './materials/shader.ts';
export { type RendererOptions, renderer } from './plugin.ts';
export type { Fallback, Features, Quality } from './quality.ts';
