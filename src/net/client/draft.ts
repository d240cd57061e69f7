import { type Asset, assetWrites } from '../../core/asset.ts';
import { CycloramaError } from '../../core/errors.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { type Enclosure, fieldsOf } from '../assets.ts';
import { type AssetRecord, marksOf, type Patch, recordsOf } from '../patch.ts';
import type { Replica } from './replica.ts';

/** A transaction that has been made here, and is yet to be accepted. */
export interface Draft {
  readonly patch: Patch;
  /** Call it with the answer. */
  settle(accepted: boolean): void;
}

export interface Drafting {
  readonly world: World;
  readonly replica: Replica;
  readonly naming: Enclosure;
  isShared(id: string): boolean;
  /** For each node that is spawned. */
  newId(): string;
}

/** Assets of this machine's that have gone with a transaction. The room has made its own of each. */
const copied = new WeakSet<Asset>();

export function draft({ world, replica, naming, isShared, newId }: Drafting, change: () => void): Draft {
  replica.noteStrays();
  let patch: Patch = {};
  let touched: string[] = [];
  const written = new Map<Asset, string[]>();
  const note = (asset: Asset, keys: Iterable<string>): void =>
    void written.set(asset, [...new Set([...(written.get(asset) ?? []), ...keys])]);
  world.newId = newId;
  world.store.journalsRestated = true;
  assetWrites.listener = note;
  try {
    const undo = world.transaction(() => {
      const returned: unknown = change();
      const changes = replica.takeChanges();
      const marks = marksOf(changes);
      for (const node of marks.keys()) if (!naming.node(node)) marks.delete(node);
      for (const node of marks.keys()) checkParent(node, naming);
      const [gone, nodes] = [changes.removed.filter(isShared), recordsOf(marks, naming, 'all')];
      for (const [asset, keys] of changes.editedAssets) note(asset, keys);
      const edits = [...written].flatMap(([asset, keys]): AssetRecord[] => {
        const id = replica.library.idOf(asset);
        if (!id && copied.has(asset) && !naming.enclosed.includes(asset)) throw leftBehind(asset);
        return id ? [{ id, fields: fieldsOf(asset, naming, keys) }] : [];
      });
      patch = { gone, nodes, assets: [...naming.records, ...edits] };
      touched = [...gone, ...nodes.map(({ id }) => id)];
      return returned;
    });
    const enclosed = naming.enclosed.filter((asset) => !copied.has(asset));
    for (const asset of enclosed) copied.add(asset);
    return {
      patch,
      settle(accepted) {
        if (!accepted) undo.revert();
        if (!accepted) for (const asset of enclosed) copied.delete(asset);
        // What was accepted may have been destroyed again before this machine heard of it.
        for (const id of touched) if (!accepted || (world.byId(id) && !replica.nodes.has(id))) replica.doubt(id);
      },
    };
  } finally {
    world.newId = null;
    world.store.journalsRestated = false;
    assetWrites.listener = null;
  }
}

function leftBehind({ kind }: Asset): CycloramaError {
  return new CycloramaError('copied-asset', `the room has its own copy of this ${kind}, which this would not change`, {
    remedy: 'Give the node a new one or, as a host, edit the one that the node now has.',
  });
}

function checkParent({ parent, name, id }: Node, naming: Enclosure): void {
  if (!parent || naming.node(parent)) return;
  throw new CycloramaError(
    'local-parent',
    `the shared node "${name || id}" cannot be below one that only this machine has`,
    {
      remedy: 'Spawn the parent in a transaction too.',
    },
  );
}
