// The engine's share of a page. Bundling it takes seconds, so it is bundled apart from a scene's scripts, and kept.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';
import { type Bundle, TOP } from '../bundle.ts';
import { keptBundle } from '../kept-bundle.ts';

/** A room's page is the viewer, with only what its scripts do in a page. A wall's has no more of them. */
export type PageName = 'viewer' | 'capture' | 'room' | 'wall';

export const ENGINE = fileURLToPath(new URL('../..', import.meta.url));

const MANIFEST = JSON.parse(readFileSync(join(ENGINE, '../package.json'), 'utf8'));

/** An entry point for each subpath, from which scripts take the page's own copy of the engine. */
function libraryEntries(): Record<string, string> {
  const names = Object.keys(MANIFEST.exports)
    .filter((path) => path !== './server' && !path.endsWith('.json'))
    .map((path) => `cyclorama${path.slice(1)}`);
  return Object.fromEntries(names.map((name) => [`library/${name}`, fileURLToPath(import.meta.resolve(name))]));
}

export function engineEntries(page: PageName, withLibrary: boolean): Record<string, string> {
  return {
    page: join(ENGINE, 'viewer', `${page === 'room' ? 'viewer' : page}-page.js`),
    ...(withLibrary && libraryEntries()),
  };
}

function isInstalled(name: string): boolean {
  try {
    return existsSync(fileURLToPath(import.meta.resolve(name)));
  } catch {
    return false;
  }
}

export function engineCode(page: PageName, withLibrary: boolean, useCache: boolean): Promise<Bundle> {
  const peers = Object.keys(MANIFEST.peerDependencies).filter(isInstalled);
  return keptBundle({ entryPoints: engineEntries(page, withLibrary) }, [MANIFEST.version, peers], useCache);
}

/** Has scripts import the engine from a bundle that has the library. A name that it lacks is still an error at once. */
export function fromLibrary({ exports }: Bundle): Plugin {
  return {
    name: 'library',
    setup(builder) {
      // A worker that a script starts has an engine of its own.
      if (Object.keys(builder.initialOptions.entryPoints ?? {}).some((name) => name.endsWith('/worker'))) return;
      builder.onResolve({ filter: /^cyclorama(\/|$)/ }, ({ path }) =>
        exports.has(`/library/${path}.js`) ? { path, namespace: 'library', sideEffects: false } : undefined,
      );
      builder.onResolve({ filter: /./, namespace: 'library' }, ({ path }) => ({ path, external: true }));
      builder.onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
        contents: `export { ${exports.get(`/library/${path}.js`)} } from '${TOP}library/${path}.js';`,
      }));
    },
  };
}
