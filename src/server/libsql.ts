import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Client, createClient, type LibsqlError, type Transaction } from '@libsql/client/sqlite3';
import { CycloramaError, messageOf } from '../core/errors.ts';
import type { Commit, Store } from './store.ts';

/** Each turns the tables of version `index` into those of the next. The version is SQLite's `user_version`. */
const MIGRATIONS: readonly string[] = [
  `CREATE TABLE rooms (name TEXT PRIMARY KEY, fence INTEGER NOT NULL, commits INTEGER NOT NULL) STRICT;
   CREATE TABLE entries (room TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (room, key)) STRICT;
   CREATE TABLE commits (room TEXT NOT NULL, serial INTEGER NOT NULL, key TEXT NOT NULL, PRIMARY KEY (room, serial)) STRICT, WITHOUT ROWID;`,
];
/** A commit is retried at once or never, so only a room's latest keys are kept. */
export const KEPT_KEYS = 256;
const ROWS_A_STATEMENT = 250;
/** A quota or a limit on the size of files shows as a failed write. A commit's last page is never written after one. */
const FULL = /^SQLITE_(FULL|IOERR_WRITE|IOERR_SHMSIZE)$/;

export interface LibsqlOptions {
  /** The most that the database may grow to. Past it, commits fail as on a full disk. */
  maxBytes?: number;
}

const isFull = (cause: unknown): boolean =>
  FULL.test((cause as LibsqlError).code) || FULL.test((cause as LibsqlError).extendedCode ?? '');

function openingError(cause: unknown, file: string): CycloramaError {
  if (cause instanceof CycloramaError) return cause;
  const { code = '' } = cause as LibsqlError;
  const refuse = (own: string, problem: string, remedy: string): CycloramaError =>
    new CycloramaError(own, problem, { file, remedy, cause });
  if (code === 'SQLITE_BUSY')
    return refuse('store-in-use', 'another server is using it', 'Stop that one, or choose another folder with --data.');
  if (/^SQLITE_(CORRUPT|NOTADB)$/.test(code))
    return refuse('store-damaged', 'it is damaged', 'Put back a copy, or choose another folder with --data.');
  if (isFull(cause)) return refuse('store-full', 'its disk is full', 'Make room on it.');
  return refuse('store-unwritable', `it cannot be written (${messageOf(cause)})`, 'Check its permissions.');
}

function* inChunks<T>(items: readonly T[]): Generator<T[]> {
  for (let at = 0; at < items.length; at += ROWS_A_STATEMENT) yield items.slice(at, at + ROWS_A_STATEMENT);
}

/** One connection, since pragmas belong to a connection. */
const connect = (file: string): Client => createClient({ url: pathToFileURL(file).href, concurrency: 1 });

/** Rooms in one SQLite file. Its calls hold up the thread while the disk works: see `openStore`. */
export class LibsqlStore implements Store {
  readonly #file: string;
  readonly #client: Client;
  readonly #unlock: () => void;
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(file: string, client: Client, unlock: () => void) {
    this.#file = file;
    this.#client = client;
    this.#unlock = unlock;
  }

  /** `folder` must exist. */
  static async open(folder: string, { maxBytes }: LibsqlOptions = {}): Promise<LibsqlStore> {
    const file = join(folder, 'rooms.db');
    const undo: (() => void)[] = [];
    const release = (): void => {
      for (const step of undo.splice(0).reverse()) step();
    };
    try {
      // The system lifts this lock however the process ends. It is on a file of its own, so that a backup can read the other.
      const lock = connect(join(folder, 'lock'));
      undo.push(() => lock.close());
      await lock.execute('PRAGMA journal_mode = MEMORY');
      const held = await lock.transaction('write');
      undo.push(() => held.close());
      const client = connect(file);
      undo.push(() => client.close());
      const store = new LibsqlStore(file, client, release);
      await store.#prepare(maxBytes);
      return store;
    } catch (cause) {
      release();
      throw openingError(cause, file);
    }
  }

  async #number(pragma: string): Promise<number> {
    return (await this.#client.execute(`PRAGMA ${pragma}`)).rows[0][0] as number;
  }

  async #prepare(maxBytes: number | undefined): Promise<void> {
    const version = await this.#number('user_version');
    if (version > MIGRATIONS.length) {
      const problem = `it was written as version ${version}, and this reads up to ${MIGRATIONS.length}`;
      throw new CycloramaError('store-too-new', problem, { file: this.#file, remedy: 'Update Cyclorama.' });
    }
    // FULL syncs the log at each commit. On macOS only `fullfsync` gets past the drive's own cache.
    await this.#client.executeMultiple(
      'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 8388608',
    );
    const [verdict] = (await this.#client.execute('PRAGMA quick_check(1)')).rows;
    if (verdict[0] !== 'ok') throw Object.assign(new Error(String(verdict[0])), { code: 'SQLITE_CORRUPT' });
    const steps = MIGRATIONS.slice(version).join('\n');
    await this.#client.executeMultiple(`BEGIN IMMEDIATE; ${steps} PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
    if (maxBytes) await this.#number(`max_page_count = ${Math.ceil(maxBytes / (await this.#number('page_size')))}`);
  }

  async #explain(cause: unknown): Promise<CycloramaError> {
    if (cause instanceof CycloramaError) return cause;
    const where = { file: this.#file, cause };
    if (!isFull(cause))
      return new CycloramaError('store-failed', "the server's store has failed", { ...where, remedy: 'Try again.' });
    // Once the log has been folded in, its room is used again, and small commits may still fit.
    await this.#client.execute('PRAGMA wal_checkpoint(RESTART)').catch(() => {});
    return new CycloramaError('store-full', "the server's disk is full", { ...where, remedy: 'Nothing has changed.' });
  }

  #write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const attempt = async (): Promise<T> => {
      const transaction = await this.#client.transaction('write');
      try {
        const result = await work(transaction);
        await transaction.commit();
        return result;
      } finally {
        transaction.close();
      }
    };
    const outcome = this.#queue.then(attempt).catch(async (cause) => Promise.reject(await this.#explain(cause)));
    this.#queue = outcome.catch(() => {});
    return outcome;
  }

  open(room: string): ReturnType<Store['open']> {
    return this.#write(async (transaction) => {
      const [raised, { rows }] = await transaction.batch([
        {
          sql: 'INSERT INTO rooms VALUES (?, 1, 0) ON CONFLICT DO UPDATE SET fence = fence + 1 RETURNING fence',
          args: [room],
        },
        { sql: 'SELECT key, value FROM entries WHERE room = ?', args: [room] },
      ]);
      return {
        fence: raised.rows[0].fence as number,
        rows: new Map(rows.map(({ key, value }) => [key as string, new Uint8Array(value as ArrayBuffer)])),
      };
    });
  }

  commit(room: string, { fence, key, rows }: Commit): Promise<void> {
    return this.#write(async (transaction) => {
      const { rows: found } = await transaction.execute({
        sql: 'SELECT fence, commits, EXISTS (SELECT 1 FROM commits WHERE room = name AND key = ?) AS known FROM rooms WHERE name = ?',
        args: [key, room],
      });
      if (found[0]?.known) return;
      if (found[0]?.fence !== fence) {
        const remedy = 'Open it again.';
        throw new CycloramaError('store-fenced', `the room "${room}" has been opened elsewhere since`, { remedy });
      }
      const serial = (found[0].commits as number) + 1;
      const [deleted, written] = [[...rows].filter(([, value]) => !value), [...rows].filter(([, value]) => value)];
      await transaction.batch([
        ...[...inChunks(deleted)].map((chunk) => ({
          sql: `DELETE FROM entries WHERE room = ? AND key IN (${chunk.map(() => '?')})`,
          args: [room, ...chunk.map(([name]) => name)],
        })),
        ...[...inChunks(written)].map((chunk) => ({
          sql: `INSERT INTO entries VALUES ${chunk.map(() => '(?, ?, ?)')} ON CONFLICT DO UPDATE SET value = excluded.value`,
          args: chunk.flatMap((row) => [room, ...row]),
        })),
        { sql: 'DELETE FROM commits WHERE room = ? AND serial <= ?', args: [room, serial - KEPT_KEYS] },
        { sql: 'INSERT INTO commits VALUES (?, ?, ?)', args: [room, serial, key] },
        { sql: 'UPDATE rooms SET commits = ? WHERE name = ?', args: [serial, room] },
      ]);
    });
  }

  async close(): Promise<void> {
    await this.#queue;
    // So that `rooms.db` alone is a whole copy.
    await this.#client.execute('PRAGMA wal_checkpoint(TRUNCATE)').catch(() => {});
    this.#unlock();
  }
}
