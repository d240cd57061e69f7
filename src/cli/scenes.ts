import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CycloramaError } from '../core/errors.ts';
import { worldStem } from '../saving/world/file-name.ts';
import type { SceneFlags } from './flags.ts';

/** What a SCENE argument stands for. */
export interface Scene {
  title: string;
  /** A world file and an archive count as models. */
  kind: 'model' | 'folder' | 'script';
  /** As the user wrote it, for messages. */
  path: string;
  /** The absolute path of the folder that its references may reach. */
  root: string;
}

const DEMOS = fileURLToPath(new URL('../../demos', import.meta.url));
const SCRIPT = /\.m?[jt]s$/i;

/** Each one's file, by its name. */
function demos(): Map<string, string> {
  const files = readdirSync(DEMOS).filter((file) => /\.(ts|x3d)$/.test(file));
  return new Map(files.map((file) => [parse(file).name, join(DEMOS, file)]));
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

/** A file or folder wins over a demo of the same name. */
export function findScene(name: string, flags: Pick<SceneFlags, 'root'>): Scene {
  if (flags.root !== undefined && !statSync(flags.root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CycloramaError('not-found', 'no such folder', { file: flags.root, remedy: 'Check --root.' });
  }
  if (!existsSync(name)) {
    const demo = demos().get(name);
    if (demo) return { ...findScene(demo, flags), title: name };
    const remedy = `Check the path, or name a demo: ${[...demos().keys()].join(', ')}.`;
    throw new CycloramaError('not-found', 'no such file or folder', { file: name, remedy });
  }
  const title = basename(resolve(name));
  const isFolder = statSync(name).isDirectory();
  const root = resolve(flags.root ?? (isFolder ? name : dirname(name)));
  const kind = isFolder ? 'folder' : SCRIPT.test(name) ? 'script' : 'model';
  return { title, kind, path: name, root };
}

/** The folder that scenes are saved in, and the name that they go by there. With none, or a demo, it is the working folder. */
export function homeOfScenes([first]: readonly Scene[]): { folder: string; root: string; stem: string } {
  const stem = worldStem(first?.kind === 'folder' ? `${first.title}.folder` : (first?.title ?? ''));
  if (!first || isInside(DEMOS, resolve(first.path))) return { folder: process.cwd(), root: process.cwd(), stem };
  const folder = resolve(first.kind === 'folder' ? first.path : dirname(first.path));
  return { folder, root: isInside(first.root, folder) ? first.root : folder, stem };
}

/** The root of a model that a script loads: the script's root, or the model's own folder if it lies outside that. */
export function rootFor(script: Scene, path: string, isFolder = false): string {
  if (isInside(script.root, resolve(path))) return script.root;
  return isFolder ? resolve(path) : dirname(resolve(path));
}

/** Whether a source file has scripts that can be swapped into a running world. */
export function definesScripts(path: string): boolean {
  return SCRIPT.test(path) && existsSync(path) && /\bdefineScript\s*[(<]/.test(readFileSync(path, 'utf8'));
}

/** Nothing of such a file is ever sent to a browser. */
export function isServerOnly(path: string): boolean {
  return /\.server\.[cm]?[jt]sx?$/i.test(path);
}
