import { invalid } from '../../core/fields.ts';
import { asFolder, normalize } from './paths.ts';
import type { Source } from './place.ts';
import type { LoadInput } from './source.ts';

export interface Mount {
  /** With its final slash. */
  readonly path: string;
  readonly input: LoadInput;
  /** Kept once it is open, so that an archive is downloaded once. */
  folder?: Promise<Source>;
}

/** The folders and archives that one engine has given paths of their own. */
export class Mounts {
  /** The latest first. */
  all: readonly Mount[] = [];
  /** Rises with each change, after which a reference may lead to another file. */
  version = 0;

  add(path: string, input: LoadInput): () => void {
    const steps = typeof path === 'string' && path.startsWith('/') ? normalize(path).split('/').slice(1) : [''];
    if (steps.includes('') || steps.includes('..')) throw invalid('mount path', 'a path such as "/assets"', path);
    const mount: Mount = { path: asFolder(normalize(path)), input };
    this.#set([mount, ...this.all]);
    return () => this.#set(this.all.filter((other) => other !== mount));
  }

  /** Those that a path lies under. */
  over(path: string): Mount[] {
    return this.all.filter((mount) => asFolder(path).startsWith(mount.path));
  }

  #set(all: Mount[]): void {
    this.all = all;
    this.version++;
  }
}
