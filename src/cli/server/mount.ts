import { realpath } from 'node:fs/promises';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import { findOnDisk, listSideFiles } from '../../files/serving.ts';
import { isInside, isServerOnly } from '../scenes.ts';

/** The key of the mount for files that scripts load. */
export const SCRIPT_FILES = 'scripts';

/** Addresses mirror the disk, so that relative references resolve in the page just as they do in Node. */
export function addressOf(key: string, path: string): string {
  const steps = resolve(path)
    .slice(parse(resolve(path)).root.length)
    .split(sep);
  return `/files/${key}/${steps.map(encodeURIComponent).join('/')}`;
}

/** Says whether the scene itself names a file, by giving the folder that this file's references may reach. */
type Admit = (path: string, askedRoot: string | undefined) => string | undefined;

/** The files under one `/files/KEY/`: those that `admit` passes, their side files, and nothing else. */
export class Mount {
  readonly #volume: string;
  readonly #admit: Admit;
  /** Side files are listed only when one is asked for, since that reads the model again. */
  readonly #models = new Map<string, { root: string; sideFiles?: Promise<string[]> }>();

  constructor(onVolume: string, admit: Admit) {
    this.#volume = parse(resolve(onVolume)).root;
    this.#admit = admit;
  }

  /** Makes a model's side files reachable before the model itself has been asked for. */
  add(path: string, root: string): this {
    if (this.#models.get(path)?.root !== root) this.#models.set(path, { root });
    return this;
  }

  /** The real path that `route` stands for, if the scene uses it. */
  async find(route: string, askedRoot: string | null): Promise<string | undefined> {
    const path = join(this.#volume, route);
    const file = (await this.#named(path, askedRoot)) ?? (await this.#sideFile(path));
    return file && !isServerOnly(file) ? file : undefined;
  }

  async #named(path: string, askedRoot: string | null): Promise<string | undefined> {
    const root = this.#admit(path, askedRoot === null ? undefined : join(this.#volume, askedRoot));
    if (root === undefined) return undefined;
    this.add(path, root);
    return realpath(path).catch(() => undefined);
  }

  async #sideFile(path: string): Promise<string | undefined> {
    for (const [modelPath, model] of [...this.#models].reverse()) {
      const folder = [model.root, dirname(modelPath)].find((candidate) => isInside(candidate, path));
      const file = folder && (await findOnDisk(folder, relative(folder, path)));
      if (!file) continue;
      model.sideFiles ??= listSideFiles(modelPath, { root: model.root });
      if ((await model.sideFiles).includes(file)) return file;
    }
    return undefined;
  }
}
