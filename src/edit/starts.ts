import type { CoreEngine } from '../core/engine.ts';
import type { Checkpoint } from '../replay/checkpoint.ts';

/** @internal Worlds as they were before they ran, for `editorOf`. It stands apart so that noting one loads no editor. */
export const starts = new WeakMap<CoreEngine, Checkpoint | undefined>();
