// Unsaved work, kept in the browser: one draft for each scene of each folder.
import { createStore, delMany, entries, get, setMany } from 'idb-keyval';
import { decodePercents } from '../../../files/sources/paths.ts';
import type { Engine } from '../../../index.ts';
import type { Manifest } from '../../stage/manifest.ts';
import { diskPathOf, homeOf } from './places.ts';

/** What a world is saved as. */
export interface Identity {
  /** Of its file, once it has one. */
  name?: string;
  /** Of that file, when it was opened or last saved. */
  hash?: string;
}

export interface Draft extends Identity {
  folder: string;
  /** Of the scene that the command served when the page came. */
  title: string;
  /** Of what was being edited, which may have been dropped. */
  shown: string;
  time: number;
  /** Its references start from the root of the scene's folder. */
  world: Blob;
}

export const DRAFT_NAME = 'unsaved work.world.json';

const store = () => createStore('cyclorama', 'drafts');
const keyOf = ({ folder, title }: Pick<Draft, 'folder' | 'title'>): string => `${folder}\n${title}`;
const copiesKeyOf = (draft: Pick<Draft, 'folder' | 'title'>): string => `${keyOf(draft)}\ncopies`;

/** The latest that belongs to the served scene, or to the file that this was saved as. */
export async function findDraft(manifest: Manifest): Promise<Draft | undefined> {
  const folder = diskPathOf(homeOf(manifest).folder);
  return (await entries<string, Draft>(store()))
    .map(([, draft]) => draft)
    .filter((draft) => draft.folder === folder && [draft.title, draft.name].includes(manifest.title))
    .sort((a, b) => b.time - a.time)[0];
}

/** `copies` are those of dropped files, by their paths. Without them, those that were last given stay. */
export function keepDraft(draft: Draft, copies?: ReadonlyMap<string, Blob>): Promise<void> {
  const pairs: [string, unknown][] = [[keyOf(draft), draft]];
  return setMany(copies ? [...pairs, [copiesKeyOf(draft), copies]] : pairs, store());
}

export function discardDraft(draft: Pick<Draft, 'folder' | 'title'>): Promise<void> {
  return delMany([keyOf(draft), copiesKeyOf(draft)], store());
}

/** Puts a draft in the place of an engine's world. */
export async function restoreDraft(engine: Engine, draft: Draft, manifest: Manifest): Promise<void> {
  const { restore } = await import('../../../saving/index.ts');
  const { root } = homeOf(manifest);
  const bundles = new Map<string, Map<string, Blob>>();
  for (const [path, file] of (await get<Map<string, Blob>>(copiesKeyOf(draft), store())) ?? []) {
    const [, bundle, within] = /^(files\/\w+\/)(.*)$/s.exec(path) as RegExpExecArray;
    bundles.set(bundle, (bundles.get(bundle) ?? new Map()).set(within, file));
  }
  for (const [bundle, files] of bundles) engine.mount(decodePercents(root) + bundle, files);
  await restore(engine, draft.world, { name: DRAFT_NAME, root, allowNetwork: manifest.load.allowNetwork });
}
