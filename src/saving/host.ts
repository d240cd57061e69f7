import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import type { LoadInput, LoadOptions } from '../files/index.ts';
import type { Observer } from '../scene/observer.ts';

/** An engine from `createEngine`. */
export interface Host extends CoreEngine {
  readonly observer: Observer;
  readonly mounts: readonly string[];
  load(input: LoadInput, options?: LoadOptions): Promise<Node>;
}

export type Warn = (code: string, message: string) => void;
