import { buffersIn, overflow, type Store, type Use } from './store.ts';

const TABLES = ['values', 'uses'];

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** In IndexedDB, whose transactions keep tabs apart. The uses have a table of their own, so that counting reads no model. */
export class PageStore implements Store {
  readonly #maxBytes: number;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  async get(key: string): Promise<unknown> {
    const [values, uses] = await this.#tables();
    const [value, use] = await Promise.all([resultOf(values.get(key)), resultOf<Use | undefined>(uses.get(key))]);
    if (use) uses.put({ ...use, time: Date.now() }, key);
    return value;
  }

  /** Resolves once the browser has its copy. Writing that out goes on behind the page. */
  async put(key: string, value: object): Promise<void> {
    const bytes = [...buffersIn(value)].reduce((sum, { byteLength }) => sum + byteLength, 0);
    if (bytes > this.#maxBytes) return;
    const [values, uses] = await this.#tables();
    uses.put({ key, bytes, time: Date.now() } satisfies Use, key);
    values.put(value, key);
    uses.getAll().onsuccess = ({ target }) => {
      for (const old of overflow((target as IDBRequest<Use[]>).result, this.#maxBytes).keys) {
        values.delete(old);
        uses.delete(old);
      }
    };
  }

  async #tables(): Promise<IDBObjectStore[]> {
    const opening = indexedDB.open('cyclorama-cache', 1);
    opening.onupgradeneeded = () => {
      for (const name of TABLES) opening.result.createObjectStore(name);
    };
    const database = await resultOf(opening);
    const transaction = database.transaction(TABLES, 'readwrite', { durability: 'relaxed' });
    // It closes when the transaction ends, so no engine holds a connection.
    database.close();
    return TABLES.map((name) => transaction.objectStore(name));
  }
}
