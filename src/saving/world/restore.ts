import { CycloramaError } from '../../core/errors.ts';
import { UNSAVED } from '../../core/facts.ts';
import type { Json } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { quote } from '../../files/faults.ts';
import type { LoadInput, LoadOptions } from '../../files/index.ts';
import { stands } from '../../scene/land.ts';
import type { Host } from '../host.ts';
import { AfterRestore, type SavedState, SavedStates } from '../points.ts';
import { Build, prefabOf } from './build.ts';
import { documents, type WorldDocument } from './document.ts';
import { dictionary, isEmpty, objectAt, own } from './json.ts';
import { deadHandle, fileLeftovers, type KeptJson } from './leftovers.ts';
import { Library } from './library.ts';
import { inFile, keyPath } from './problems.ts';
import { applyState, readState, stateOf } from './state.ts';
import { parseValue } from './values.ts';

export type RestoreOptions = Pick<
  LoadOptions,
  'signal' | 'onProgress' | 'name' | 'root' | 'files' | 'cache' | 'allowNetwork'
>;

export async function restoreFile(engine: Host, input: LoadInput, options: RestoreOptions): Promise<void> {
  let restored!: WorldDocument;
  let told: Promise<void> | undefined;
  const use: LoadOptions['use'] = ({ origin }) => {
    const document = documents.get(origin);
    const remedy = 'Open it with `engine.load`.';
    if (!document)
      throw new CycloramaError('file-unsupported', 'this is not a world file', { file: origin.fileName, remedy });
    inFile(document.faults.file, () => replaceWorld(document));
    restored = document;
    // Once the transaction is over, and before any frame.
    told = Promise.resolve().then(() => {
      for (const hear of engine.extensions(AfterRestore)) hear();
    });
    told.catch(() => {});
    return deadHandle(engine.world, '');
  };
  await engine.load(input, { ...options, use });
  await told;
  await stands.get(engine.world.store)?.awaited();
  if (restored.json.state !== undefined) await reportChangedFiles(restored);
}

/** A running world goes on as it would have only with the files that it was saved with. */
async function reportChangedFiles({ engine, files, faults }: WorldDocument): Promise<void> {
  for (const { url, sha256, origin } of files.values()) {
    if (!sha256 || !origin || sha256 === (await origin.hash().catch(() => sha256))) continue;
    engine.reporter.warn(
      'file-changed',
      `${faults.file}: ${quote(url)} has changed since the world was saved.`,
      'files',
    );
  }
}

/** Runs in the loader's transaction, which takes back the nodes if it throws. */
function replaceWorld(document: WorldDocument): void {
  const { engine, json } = document;
  const { world, observer } = engine;
  const { store } = world;
  const before = stateOf(engine);
  const state = json.state === undefined ? undefined : readState(json.state);
  const going = world.roots.filter((root) => !root.tags.includes(UNSAVED));
  const handles = new Map(going.flatMap((root) => store.subtree(root.index)).map((node) => [node.id, node]));
  const overrides = [...store.overrides.byType].flatMap(([type, byNode]) =>
    [...byNode].map((pair) => [type, ...pair] as const),
  );
  const keepsCamera = observer.chosen !== null && !handles.has(observer.chosen.id);
  const undo: (() => void)[] = [() => applyState(engine, before)];
  try {
    for (const root of going) root.destroy();
    // Clips let go of their nodes while those are dead, or they would put old poses back on the new ones.
    store.driver?.sync();
    if (state) applyState(engine, { ...state, lastId: Math.max(state.lastId, lastCountIn(engine)) });
    world.revivable = handles;
    const library = new Library(document, false, prefabOf);
    const build = new Build(library, null);
    const leftovers = build.run();
    const states = restoreStates(library, build, undo);
    for (const [type, node, values] of overrides) if (node.alive) store.overrides.put(node, type, values);
    if (!keepsCamera) observer.camera = leftovers.camera?.alive ? leftovers.camera : null;
    fileLeftovers.set(world, { ...leftovers, states });
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  } finally {
    world.revivable = undefined;
  }
}

/** Of the nodes that stay, whose ids must not be given out again. */
function lastCountIn({ world }: Host): number {
  const countOf = ({ id }: Node): number =>
    (id.startsWith(`${world.idPrefix}:`) && Number(id.slice(world.idPrefix.length + 1))) || 0;
  return world.store.subtree(0).reduce((most, node) => Math.max(most, countOf(node)), 0);
}

/** Returns those that no plugin claims. */
function restoreStates(library: Library, build: Build, undo: (() => void)[]): KeptJson | undefined {
  const { engine, json, warn } = library.document;
  const known = new Map<string, SavedState>(engine.extensions(SavedStates).map((state) => [state.name, state]));
  const kept = dictionary<Json>();
  for (const [name, saved] of Object.entries(objectAt(own(json.state, 'plugins'), 'state.plugins'))) {
    const state = known.get(name);
    if (!state) {
      warn(
        'unknown-state',
        `The state ${quote(name)} belongs to no plugin here. It is kept, but has no effect. Add its plugin.`,
      );
      kept[name] = saved;
      continue;
    }
    const value = parseValue(state.field, saved, build.components, keyPath('state.plugins', name));
    const before = state.save();
    undo.push(() => state.restore(before));
    state.restore(value);
  }
  return isEmpty(kept) ? undefined : { json: kept, links: library.linksIn(kept) };
}
