import { inNode } from './platform.ts';
import type { Stored } from './sources/place.ts';

/** SHA-256, a chunk at a time. `crypto.subtle` cannot stream, and plain http pages lack it. */
export interface Hasher {
  update(bytes: Uint8Array): void;
  /** In hexadecimal, as `sha256sum` prints it. */
  end(): string;
}

export async function createHasher(): Promise<Hasher> {
  const hash = inNode
    ? process.getBuiltinModule('node:crypto').createHash('sha256')
    : (await import('@noble/hashes/sha2.js')).sha256.create();
  return {
    update: (bytes) => void hash.update(bytes),
    end: () => Array.from(hash.digest(), (byte) => byte.toString(16).padStart(2, '0')).join(''),
  };
}

export async function hashOf(content: Uint8Array | string): Promise<string> {
  const hasher = await createHasher();
  hasher.update(typeof content === 'string' ? new TextEncoder().encode(content) : content);
  return hasher.end();
}

export async function hashOfFile(file: Stored, signal: AbortSignal): Promise<string> {
  const hasher = await createHasher();
  const stream = await file.open(signal);
  try {
    for (let chunk = await stream.read(); chunk; chunk = await stream.read(chunk.buffer)) {
      signal.throwIfAborted();
      hasher.update(chunk);
    }
    return hasher.end();
  } finally {
    await stream.close();
  }
}
