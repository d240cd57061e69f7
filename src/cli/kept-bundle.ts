import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { type BuildOptions, version } from 'esbuild';
import { cacheFor } from '../files/cache/store.ts';
import { type Bundle, bundle } from './bundle.ts';

interface Kept extends Omit<Bundle, 'built'> {
  /** Not a map, since the store does not look into one for large buffers. */
  built: [string, Uint8Array][];
  stamps: string;
}

function changedAt(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
}

/**
 * As `bundle`, but kept in the user's cache for as long as no input changes. `facts` is all else that it depends on,
 * what any plugins do included.
 */
export async function keptBundle(options: BuildOptions, facts: unknown, useCache = true): Promise<Bundle> {
  const cache = cacheFor(useCache && { folder: process.env.CYCLORAMA_CODE_CACHE });
  const key = createHash('sha256')
    .update(JSON.stringify(['bundle', version, options, facts]))
    .digest('hex');
  const kept = (await cache?.((store) => store.get(key)).catch(() => undefined)) as Kept | undefined;
  if (kept && kept.stamps === String(kept.inputs.map(changedAt))) return { ...kept, built: new Map(kept.built) };
  const start = Date.now();
  const made = await bundle(options);
  const stamps = made.inputs.map(changedAt);
  // A file that was saved meanwhile may not be in it. A cache that cannot be written only costs time.
  if (stamps.every((stamp) => stamp < start))
    await cache?.((store) => store.put(key, { ...made, built: [...made.built], stamps: String(stamps) })).catch(
      () => {},
    );
  return made;
}
