export type { SaveOptions } from './output.ts';
export { type Encoded, encode, OUTPUT_EXTENSIONS, type Saved, save, type Warning } from './save.ts';
export { restore, type Snapshot, snapshot } from './snapshot.ts';
export type { RestoreOptions } from './world/restore.ts';
export { worldSchema } from './world/schema.ts';
