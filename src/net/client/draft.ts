import { CycloramaError } from '../../core/errors.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { type Enclosure, editsOf } from '../assets.ts';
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

export function draft({ world, replica, naming, isShared, newId }: Drafting, change: () => void): Draft {
  if (world.store.history.log)
    throw new CycloramaError('nested-transaction', 'a shared transaction cannot be part of another', {
      remedy: 'Make all the changes in one.',
    });
  replica.noteStrays();
  let patch: Patch = {};
  let touched: string[] = [];
  world.newId = newId;
  try {
    const undo = world.transaction(() => {
      const returned: unknown = change();
      const changes = replica.takeChanges();
      const marks = marksOf(changes);
      for (const node of marks.keys()) if (!naming.node(node)) marks.delete(node);
      for (const node of marks.keys()) checkParent(node, naming);
      const edits = [...changes.editedAssets.keys()].flatMap((asset): AssetRecord[] => {
        const [id, before] = [replica.library.idOf(asset), replica.library.sharedValues(asset)];
        const fields = before && editsOf(asset, before, naming);
        return id && fields ? [{ id, fields }] : [];
      });
      const [gone, nodes] = [changes.removed.filter(isShared), recordsOf(marks, naming, 'all')];
      patch = { gone, nodes, assets: [...naming.records, ...edits] };
      touched = [...gone, ...nodes.map(({ id }) => id)];
      return returned;
    });
    return {
      patch,
      settle(accepted) {
        if (!accepted) undo.revert();
        // What was accepted may have been destroyed again before this machine heard of it.
        for (const id of touched) if (!accepted || (world.byId(id) && !replica.nodes.has(id))) replica.doubt(id);
      },
    };
  } finally {
    world.newId = null;
  }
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
