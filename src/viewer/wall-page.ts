// The page that a cluster's leader sends: one window of its display, or with none named a preview of them all.
import { decodeLayout } from '../display/layout/transfer.ts';
import { fetchManifest } from './served-scene.ts';
import { Wall } from './wall/wall.ts';

/** In milliseconds. */
const RETRY = 1000;

/** The leader may have gone since it sent the page, and nobody is at a wall to load it again. */
async function patiently<T>(ask: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await ask();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }
}

// The manifest comes first, so that a layout from a later leader is found out by its revision.
const manifest = await patiently(fetchManifest);
const layout = decodeLayout(new Uint8Array(await patiently(async () => (await fetch('layout')).arrayBuffer())));
const wall = await Wall.open(manifest, layout, new URLSearchParams(location.search));
// For the browser's console: `wall.engine` is the running engine.
Object.assign(globalThis, { wall });
