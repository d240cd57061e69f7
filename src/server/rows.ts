// How a room is laid out in a store's rows. docs/server.md describes it.
import { CycloramaError } from '../core/errors.ts';
import type { AssetRecord, NodeRecord } from '../net/patch.ts';

/** Raise it with any change to these rows, and add a step to `MIGRATIONS`. */
export const ROWS_VERSION = 1;

export interface RoomRow {
  version: number;
  /** Signs the tokens of its people. */
  secret: Uint8Array;
  time: number;
  lastId: number;
  random: readonly number[];
}

export interface NodeRow {
  /** How the node differs from the base world. Absent for one of the base world's that has been destroyed. */
  record?: NodeRecord;
  /** Siblings that were placed at run time are in the order of this. */
  placed?: number;
  /** Where it has been put below a node of the base world: that one's name there. */
  parentName?: string;
  /** The assets that it refers to. */
  uses: string[];
}

export interface AssetRow {
  /** All of it, so that it opens even if the scene no longer has it. */
  record: AssetRecord;
  /** For one of the base world's: the fields that were changed. */
  edited?: string[];
  uses: string[];
}

export const ROOM_KEY = 'room';
export const [NODE, ASSET, MEMBER, SESSION] = ['node ', 'asset ', 'member ', 'session '];

/** A node of the base world is known by its name too, so that a change never lands on another that has come by its id. */
export const nodeKey = (id: string, baseName: string | undefined): string =>
  NODE + JSON.stringify([id, baseName ?? null]);
export const fromNodeKey = (key: string): [id: string, baseName: string | null] => JSON.parse(key.slice(NODE.length));

/** Each turns the rows of version `index + 1` into those of the next, in place. */
const MIGRATIONS: readonly ((rows: Map<string, unknown>) => void)[] = [];

/** Brings a room's decoded rows up to date. Returns whether that changed them. */
export function migrate(room: string, rows: Map<string, unknown>): boolean {
  const { version = ROWS_VERSION } = (rows.get(ROOM_KEY) ?? {}) as Partial<RoomRow>;
  if (version > ROWS_VERSION) {
    const problem = `the room "${room}" was stored as version ${version}, and this reads up to ${ROWS_VERSION}`;
    throw new CycloramaError('store-too-new', problem, { remedy: 'Update Cyclorama.' });
  }
  for (const step of MIGRATIONS.slice(version - 1)) step(rows);
  return version < ROWS_VERSION;
}
