export type * from './layout/types.ts';
export { Display, type ShowOptions } from './service.ts';
export type { HeadPose, Vantage } from './vantage.ts';
