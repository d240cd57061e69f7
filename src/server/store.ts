/** One room's writes, which are stored all or not at all. */
export interface Commit {
  /** From `open`. */
  readonly fence: number;
  /** Makes it safe to send again: a key that has been stored is not stored twice. */
  readonly key: string;
  /** Null deletes a row. */
  readonly rows: ReadonlyMap<string, Uint8Array | null>;
}

/**
 * Where rooms last. Its errors are `CycloramaError`s: `store-full`, `store-fenced` when the room has been opened again
 * since, and `store-failed` when it is not known whether a commit was stored.
 */
export interface Store {
  /** Takes a room over, with a fencing number above all earlier ones, and reads its rows. */
  open(room: string): Promise<{ fence: number; rows: Map<string, Uint8Array> }>;
  /** Resolves once the commit would survive a loss of power. */
  commit(room: string, commit: Commit): Promise<void>;
  close(): Promise<void>;
}
