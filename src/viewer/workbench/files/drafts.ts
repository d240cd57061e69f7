// Unsaved work, kept in the browser: one draft for each page that has some.
import { createStore, delMany, get, setMany, values } from 'idb-keyval';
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
  /** Also names the lock that its page holds while it is open. */
  id: string;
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
const copiesKeyOf = (id: string): string => `${id} copies`;

/** Keeps other pages from offering a draft, and so from discarding it, until `ended`. Plain pages on a LAN have no locks. */
export function holdDraft(id: string, ended: AbortSignal): void {
  void navigator.locks?.request(
    id,
    () => new Promise((release) => (ended.aborted ? release(null) : ended.addEventListener('abort', release))),
  );
}

/** Milliseconds. A page that has just been closed or reloaded takes a moment to let go. */
const LETTING_GO = 2000;

async function isLeft({ id }: Draft): Promise<boolean> {
  const asked = navigator.locks?.request(id, { signal: AbortSignal.timeout(LETTING_GO) }, () => true);
  return (await asked?.catch(() => false)) ?? true;
}

/** The latest that belongs to the served scene, or to the file that this was saved as, and whose page has gone. */
export async function findDraft(manifest: Manifest): Promise<Draft | undefined> {
  const folder = diskPathOf(homeOf(manifest).folder);
  const drafts = (await values<Draft>(store()))
    .filter((draft) => draft.folder === folder && [draft.title, draft.name].includes(manifest.title))
    .sort((a, b) => b.time - a.time);
  const left = await Promise.all(drafts.map(isLeft));
  return drafts[left.indexOf(true)];
}

/** `copies` are those of dropped files, by their paths. Without them, those that were last given stay. */
export function keepDraft(draft: Draft, copies?: ReadonlyMap<string, Blob>): Promise<void> {
  const pairs: [string, unknown][] = [[draft.id, draft]];
  return setMany(copies ? [...pairs, [copiesKeyOf(draft.id), copies]] : pairs, store());
}

export function discardDraft(id: string): Promise<void> {
  return delMany([id, copiesKeyOf(id)], store());
}

/** Puts a draft in the place of an engine's world. */
export async function restoreDraft(engine: Engine, draft: Draft, manifest: Manifest): Promise<void> {
  const { restore } = await import('../../../saving/index.ts');
  const { root } = homeOf(manifest);
  const bundles = new Map<string, Map<string, Blob>>();
  for (const [path, file] of (await get<Map<string, Blob>>(copiesKeyOf(draft.id), store())) ?? []) {
    const [, bundle, within] = /^(files\/\w+\/)(.*)$/s.exec(path) as RegExpExecArray;
    bundles.set(bundle, (bundles.get(bundle) ?? new Map()).set(within, file));
  }
  for (const [bundle, files] of bundles) engine.mount(decodePercents(root) + bundle, files);
  await restore(engine, draft.world, { name: DRAFT_NAME, root, allowNetwork: manifest.load.allowNetwork });
}
