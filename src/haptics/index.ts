export { Stylus } from './components.ts';
export { haptics } from './plugin.ts';
export { Haptics, type StylusDevice, type StylusState } from './service.ts';
export type { LoopTiming } from './timing.ts';
