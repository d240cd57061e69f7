export { displayLayout } from './layout/check.ts';
export type * from './layout/description.ts';
export { loadDisplay } from './layout/load.ts';
export { type DesktopStereoOptions, desktopStereo } from './layout/presets.ts';
export { checkShowable, type StereoOptions, withStereo } from './layout/stereo.ts';
export { decodeLayout, encodeLayout } from './layout/transfer.ts';
export type * from './layout/types.ts';
export { Display, type ShowOptions } from './service.ts';
export type { HeadPose, Vantage } from './vantage.ts';
