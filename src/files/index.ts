export { MODEL_EXTENSIONS } from './built-in.ts';
export type { CacheOptions } from './cache/store.ts';
export { type Composite, type CompositeContext, Composites, type Opened } from './composite.ts';
export { Readers } from './formats.ts';
export {
  type FetchOptions,
  Loader,
  type LoadOptions,
  type LoadSoundOptions,
  type LoadTextureOptions,
} from './loader.ts';
export { type Model, ModelInstance } from './model.ts';
export type { ModelData } from './model-data.ts';
export { type Origin, originOf } from './origin.ts';
export type { ReadContext, Reader } from './reader.ts';
export type { Progress } from './reading.ts';
export type { LoadInput } from './sources/source.ts';
export type { Placement } from './spawn.ts';
