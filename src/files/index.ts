export { MODEL_EXTENSIONS } from './built-in.ts';
export { Readers } from './formats.ts';
export { Loader, type LoadOptions, type LoadTextureOptions } from './loader.ts';
export { type Model, ModelInstance } from './model.ts';
export type { ModelData } from './model-data.ts';
export type { ReadContext, Reader } from './reader.ts';
export type { Progress } from './reading.ts';
export type { LoadInput } from './sources/source.ts';
