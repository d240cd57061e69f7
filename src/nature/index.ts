export { Wind, type WindValues } from '../scene/wind.ts';
export * from './ocean/index.ts';
export { nature } from './plugin.ts';
export * from './sky/index.ts';
export * from './terrain/index.ts';
export * from './vegetation/index.ts';
export * from './weather/index.ts';
export { type WindOptions, windAt } from './wind-at.ts';
