import type { FileHandle } from 'node:fs/promises';
import { digestOf } from './digest.ts';
import { buffersIn, LEAST_BYTES, overflow, type Store } from './store.ts';

const fs = process.getBuiltinModule('node:fs/promises');
const { join, resolve } = process.getBuiltinModule('node:path');
const v8 = process.getBuiltinModule('node:v8');

/** Nothing else in the folder is ever removed. Drafts match too, since a process may die while it writes one. */
const OURS = /^[\da-f]{64}\.prepared(\.[\da-f-]{36})?$/;
/** Larger buffers are written and read where they lie, with no copy. */
const SMALLEST_APART = 2 ** 16;
const DIGEST_BYTES = 64;

export function usersFolder(): string {
  const { platform, env } = process;
  const home = process.getBuiltinModule('node:os').homedir();
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'cyclorama', 'Cache');
  return join(
    platform === 'darwin' ? join(home, 'Library', 'Caches') : env.XDG_CACHE_HOME || join(home, '.cache'),
    'cyclorama',
  );
}

async function readExactly(file: FileHandle, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; ) {
    const { bytesRead } = await file.read(bytes, at, Math.min(length - at, 2 ** 30), null);
    if (bytesRead === 0) throw new Error('the entry is cut off');
    at += bytesRead;
  }
  return bytes;
}

/**
 * A file for each entry: the number of parts and the length of each, as doubles; the value as V8 serialises it; its
 * large buffers; and the digest of all that. It is renamed into place whole, so processes need no lock.
 */
export class DiskStore implements Store {
  readonly #folder: string;
  readonly #maxBytes: number;
  /** As of the last count, with what this store has added since. */
  #held = Infinity;
  #trimming: Promise<void> = Promise.resolve();

  constructor(folder: string | undefined, maxBytes: number) {
    this.#folder = resolve(folder || usersFolder());
    this.#maxBytes = maxBytes;
  }

  async get(key: string): Promise<unknown> {
    const file = await fs.open(this.#pathOf(key));
    try {
      let left = (await file.stat()).size;
      const parts: Uint8Array<ArrayBuffer>[] = [];
      const next = async (length: number): Promise<ArrayBuffer> => {
        if (!(length >= 0 && length <= left)) throw new Error('the entry is damaged');
        left -= length;
        parts.push(await readExactly(file, length));
        return parts[parts.length - 1].buffer;
      };
      const [count] = new Float64Array(await next(8));
      for (const length of new Float64Array(await next(count * 8))) await next(length);
      const digest = new TextDecoder().decode(await readExactly(file, DIGEST_BYTES));
      if (digest !== (await digestOf(...parts))) throw new Error('the entry is damaged');
      const reader = new v8.Deserializer(parts[2]);
      for (const [id, { buffer }] of parts.slice(3).entries()) reader.transferArrayBuffer(id, buffer);
      reader.readHeader();
      await fs.utimes(this.#pathOf(key), Date.now() / 1000, Date.now() / 1000).catch(() => {});
      return reader.readValue();
    } finally {
      await file.close();
    }
  }

  async put(key: string, value: object): Promise<void> {
    const apart = [...buffersIn(value)].filter(({ byteLength }) => byteLength >= SMALLEST_APART);
    const writer = new v8.Serializer();
    for (const [id, buffer] of apart.entries()) writer.transferArrayBuffer(id, buffer);
    writer.writeHeader();
    writer.writeValue(value);
    const body = [writer.releaseBuffer(), ...apart.map((buffer) => new Uint8Array(buffer))];
    const parts = [
      new Uint8Array(Float64Array.of(body.length).buffer),
      new Uint8Array(Float64Array.from(body, ({ length }) => length).buffer),
      ...body,
    ];
    const bytes = parts.reduce((sum, { length }) => sum + length, DIGEST_BYTES);
    if (bytes > this.#maxBytes) return;
    await fs.mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const draft = `${this.#pathOf(key)}.${crypto.randomUUID()}`;
    try {
      const [digest] = await Promise.all([digestOf(...parts), fs.writeFile(draft, parts, { mode: 0o600 })]);
      await fs.appendFile(draft, digest);
      await fs.rename(draft, this.#pathOf(key));
    } catch (error) {
      await fs.rm(draft, { force: true });
      throw error;
    }
    this.#held += Math.max(bytes, LEAST_BYTES);
    this.#trimming = this.#trimming.catch(() => {}).then(() => this.#trim());
    await this.#trimming;
  }

  async #trim(): Promise<void> {
    if (this.#held <= this.#maxBytes) return;
    const names = (await fs.readdir(this.#folder)).filter((name) => OURS.test(name));
    const uses = names.map(async (key) => {
      const stats = await fs.stat(join(this.#folder, key)).catch(() => undefined);
      return stats ? [{ key, bytes: stats.size, time: stats.mtimeMs }] : [];
    });
    const all = (await Promise.all(uses)).flat();
    const full = overflow(all, this.#maxBytes);
    // A full cache is taken a little lower, so that the next entries need no count; but the newest always stays.
    const lower = overflow(all, this.#maxBytes * 0.95);
    const { keys, kept } = full.keys.length > 0 && lower.kept > 0 ? lower : full;
    await Promise.allSettled(keys.map((name) => fs.rm(join(this.#folder, name))));
    this.#held = kept;
  }

  #pathOf(key: string): string {
    return join(this.#folder, `${key}.prepared`);
  }
}
