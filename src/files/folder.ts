import { CycloramaError, messageOf } from '../core/errors.ts';
import { partId } from '../core/ids.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import type { Assembly, Opened } from './composite.ts';
import { layTiles } from './elevation/tiles.ts';
import { extensionsOf, type Formats } from './formats.ts';
import { type Members, membersOf } from './members.ts';
import type { Model } from './model.ts';
import { asFolder, baseName, folderOf, withoutExtension } from './sources/paths.ts';
import type { Source, Stored } from './sources/place.ts';

/** The code of the warning about a model that failed while the rest of its folder opened. */
export const LEFT_OUT = 'model-left-out';

export interface FolderContext {
  world: World;
  formats: Formats;
  signal: AbortSignal;
  /** The paths of the files that led here, which do not open again. */
  within: string[];
  open(file: Stored, name: string): Promise<Opened>;
  warn(code: string, message: string): void;
}

interface Part {
  /** From the folder's top. */
  relative: string;
  opened: Opened;
}

const USUALLY_PARTS = /\.mesh\.xml$/i;

type Folder = Pick<Source, 'name' | 'path'>;

const nameIn = (folder: Folder, { path }: Stored): string => asFolder(folder.name) + path.slice(folder.path.length);

function advised(folder: Folder, { file, problem, remedy }: Members['leftOut'][number]): CycloramaError {
  return new CycloramaError('file-unsupported', problem, { file: nameIn(folder, file), remedy });
}

export function nothingToOpen(
  folder: Folder,
  { leftOut }: Members,
  formats: Formats,
  isPacked: boolean,
): CycloramaError {
  if (leftOut.length > 0) return advised(folder, leftOut[0]);
  const remedy = `These formats open: ${extensionsOf(formats).join(', ')}.`;
  return new CycloramaError('no-models', `the ${isPacked ? 'archive' : 'folder'} holds no model`, {
    file: folder.name,
    remedy,
  });
}

/** The scenes in a folder or an archive as one, in their shared frame. It fails only if none of them opens. */
export async function openFolder(folder: Source, format: 'folder' | 'zip', context: FolderContext): Promise<Assembly> {
  const { formats, signal, within, warn } = context;
  const listed = ((await folder.list?.(signal)) ?? []).filter(({ path }) => !within.includes(path));
  const members = membersOf(folder.path, listed, formats, format === 'zip');
  const { top, files, leftOut } = members;
  if (files.length === 0) throw nothingToOpen(folder, members, formats, format === 'zip');

  const used = new Set<string>();
  const isUsed = (path: string): boolean => path !== '' && (used.has(path) || isUsed(folderOf(path.slice(0, -1))));
  const outcomes = new Map<Stored, PromiseSettledResult<Opened>>();
  // Those that are seldom more than a part of another wait, so as not to be read twice.
  for (const waits of [false, true]) {
    const turn = files.filter(({ path }) => USUALLY_PARTS.test(path) === waits && !isUsed(path));
    const results = await Promise.allSettled(turn.map((file) => context.open(file, nameIn(folder, file))));
    signal.throwIfAborted();
    for (const [index, outcome] of results.entries()) {
      outcomes.set(turn[index], outcome);
      for (const use of outcome.status === 'fulfilled' ? outcome.value.uses : [])
        if (!turn[index].path.startsWith(use)) used.add(use);
    }
  }
  const parts: Part[] = [];
  const failures: unknown[] = [];
  for (const file of files) {
    const { path } = file;
    const outcome = outcomes.get(file);
    if (!outcome || isUsed(path)) continue;
    if (outcome.status === 'rejected') failures.push(outcome.reason);
    else parts.push({ relative: path.slice(top.length), opened: outcome.value });
  }
  if (parts.length === 0 && failures.length > 0) throw failures[0];
  for (const failure of failures) warn(LEFT_OUT, messageOf(failure));
  for (const each of leftOut) warn('file-unsupported', advised(folder, each).message);
  const [first] = parts;
  if (parts.length === 1 && !first.opened.model && !first.relative.includes('/')) return first.opened;
  return { format, spawn: (placement) => spawnParts(parts, placement, context) };
}

function spawnParts(
  parts: Part[],
  { id, name, parent, units, up }: Parameters<Assembly['spawn']>[0],
  { world, warn }: FolderContext,
): Node {
  const groups = new Map([['', world.spawn({ id, name, parent })]]);
  const groupAt = (path: string): Node => {
    const known = groups.get(path);
    if (known) return known;
    const [above, name] = [groupAt(folderOf(path.slice(0, -1))), baseName(path.slice(0, -1))];
    const group = world.spawn({ id: partId(above.id, name), name, parent: above });
    groups.set(path, group);
    return group;
  };
  const taken = new Map<string, number>();
  const spawned: { root: Node; model: Model | undefined }[] = [];
  for (const { relative, opened } of parts) {
    // macOS gives accents apart from their letters, and ids must be the same everywhere.
    const path = relative.normalize();
    const [parent, twin] = [groupAt(folderOf(path)), taken.get(path) ?? 0];
    taken.set(path, twin + 1);
    const own = { id: partId(parent.id, baseName(path), twin), name: withoutExtension(baseName(path)) };
    try {
      world.transaction(
        () => void spawned.push({ root: opened.spawn({ ...own, parent, units, up }), model: opened.model }),
      );
    } catch (error) {
      if (parts.length === 1 || (error instanceof CycloramaError && error.code === 'file-limit')) throw error;
      warn(LEFT_OUT, error instanceof CycloramaError && error.file ? error.message : `${path}: ${messageOf(error)}`);
    }
  }
  layTiles(spawned);
  return groups.get('') as Node;
}
