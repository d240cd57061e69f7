import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CycloramaError } from '../core/errors.ts';
import { MODEL_EXTENSIONS } from '../files/index.ts';
import type { SceneFlags } from './flags.ts';

/** One model or script on disk. */
export interface SceneFile {
  kind: 'model' | 'script';
  /** As the user wrote it, for messages. */
  path: string;
  /** The absolute path of the folder that its references may reach. */
  root: string;
}

/** What a SCENE argument stands for. */
export interface Scene {
  title: string;
  isFolder: boolean;
  files: SceneFile[];
}

const DEMOS = fileURLToPath(new URL('../../demos', import.meta.url));
const SCRIPT = /\.m?[jt]s$/i;

export function demoNames(): string[] {
  return readdirSync(DEMOS)
    .filter((name) => name.endsWith('.ts'))
    .map((name) => basename(name, '.ts'));
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

export function isModel(path: string): boolean {
  return MODEL_EXTENSIONS.includes(extname(path).toLowerCase());
}

function modelsIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return modelsIn(path);
      return isModel(path) ? [path] : [];
    });
}

/** A file or folder wins over a demo of the same name. */
export function findScene(name: string, flags: Pick<SceneFlags, 'root'>): Scene {
  if (flags.root !== undefined && !statSync(flags.root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CycloramaError('not-found', 'no such folder', { file: flags.root, remedy: 'Check --root.' });
  }
  if (!existsSync(name)) {
    if (demoNames().includes(name)) return { ...findScene(join(DEMOS, `${name}.ts`), flags), title: name };
    const remedy = `Check the path, or name a demo: ${demoNames().join(', ')}.`;
    throw new CycloramaError('not-found', 'no such file or folder', { file: name, remedy });
  }
  const title = basename(resolve(name));
  const isFolder = statSync(name).isDirectory();
  const root = resolve(flags.root ?? (isFolder ? name : dirname(name)));
  if (!isFolder)
    return { title, isFolder, files: [{ kind: SCRIPT.test(name) ? 'script' : 'model', path: name, root }] };
  const files = modelsIn(name).map((path): SceneFile => ({ kind: 'model', path, root }));
  if (files.length === 0) {
    const remedy = `These formats open: ${MODEL_EXTENSIONS.join(', ')}.`;
    throw new CycloramaError('no-models', 'the folder holds no model', { file: name, remedy });
  }
  return { title, isFolder, files };
}

/** The root of a model that a script loads: the script's root, or the model's own folder if it lies outside that. */
export function rootFor(script: SceneFile, path: string): string {
  return isInside(script.root, resolve(path)) ? script.root : dirname(resolve(path));
}

/** Nothing of such a file is ever sent to a browser. */
export function isServerOnly(path: string): boolean {
  return /\.server\.[cm]?[jt]sx?$/i.test(path);
}
