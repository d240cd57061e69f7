import { readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';
import { BUNDLE_FOLDER, type Bundle, bundle } from '../bundle.ts';
import { isInside, isServerOnly, type Scene } from '../scenes.ts';
import { compileError, placeInScript } from '../script-errors.ts';
import { addressOf, SCRIPT_FILES } from './mount.ts';

export type PageName = 'viewer' | 'capture';

const ENGINE = fileURLToPath(new URL('../..', import.meta.url));

function isUsers(file: string): boolean {
  return !isInside(ENGINE, file) && !file.split(sep).includes('node_modules');
}

/** Stands in for a server-only file: importing it is harmless, and using it says why it is not there. */
function standIn(path: string): string {
  const problem = ` is in ${basename(path)}, which is never sent to a browser`;
  return `module.exports = Object.create(new Proxy({}, { get(_, key) {
    if (typeof key === 'string' && key !== '__esModule' && key !== 'then') throw new Error(key + ${JSON.stringify(problem)});
  } }));`;
}

const forTheBrowser: Plugin = {
  name: 'for-the-browser',
  setup(builder) {
    builder.onResolve({ filter: /^cyclorama(\/|$)/ }, ({ path }) => ({
      path: fileURLToPath(import.meta.resolve(path)),
    }));
    builder.onResolve({ filter: /^node:/ }, ({ path, importer, kind }) => {
      if (kind !== 'import-statement' || !isUsers(importer) || !isBuiltin(path)) return undefined;
      return { errors: [{ text: `a browser has no ${path}, so import it from a *.server.ts file` }] };
    });
    builder.onLoad({ filter: /\.server\./i }, ({ path }) =>
      isServerOnly(path) ? { contents: standIn(path), loader: 'js' } : undefined,
    );
    // A user's file finds its neighbours among the scene's files. One that starts a worker is left to the bundler.
    builder.onLoad({ filter: /\.m?[jt]s$/ }, ({ path }) => {
      const source = isUsers(path) ? readFileSync(path, 'utf8') : '';
      if (!source.includes('import.meta.url') || source.includes('new Worker')) return undefined;
      const address = `(location.origin + ${JSON.stringify(addressOf(SCRIPT_FILES, path))})`;
      return { contents: source.replaceAll('import.meta.url', address), loader: path.endsWith('ts') ? 'ts' : 'js' };
    });
  },
};

/** A page and the scene's scripts, bundled together so that they share one copy of the engine. */
export class PageCode {
  readonly #bundle: Bundle;
  /** The user's own files that the browser gets, as code or as neighbours. */
  readonly sources: string[];
  /** The text of those that are code. */
  readonly usersText: string;

  private constructor(built: Bundle) {
    this.#bundle = built;
    const isSent = (file: string): boolean => isUsers(file) && !isServerOnly(file);
    const inputs = built.inputs.filter(isSent);
    this.sources = [...inputs, ...[...built.files.values()].filter(isSent)];
    this.usersText = inputs
      .filter((file) => /\.(m?[jt]s|json)$/.test(file))
      .map((file) => readFileSync(file, 'utf8'))
      .join('\n');
  }

  static async build(page: PageName, scripts: readonly Scene[]): Promise<PageCode> {
    const entryPoints = {
      page: join(ENGINE, 'viewer', `${page}-page.js`),
      ...Object.fromEntries(scripts.map(({ path }, index) => [`scripts/${index}/main`, resolve(path)])),
    };
    const sourcemap = scripts.length > 0 && 'linked';
    const built = await bundle({ entryPoints, plugins: [forTheBrowser], sourcemap }).catch((error) =>
      Promise.reject(compileError(error)),
    );
    return new PageCode(built);
  }

  built(pathname: string): Uint8Array | undefined {
    return this.#bundle.built.get(pathname);
  }

  /** A file that the code names with `new URL(name, import.meta.url)`. */
  neighbour(pathname: string): string | undefined {
    const file = this.#bundle.files.get(decodeURIComponent(pathname));
    return file && !isServerOnly(realpathSync(file)) ? file : undefined;
  }

  placeOf(stack: string): string | undefined {
    const codes = [...this.#bundle.built]
      .filter(([path]) => path.endsWith('.js.map') && stack.includes(path.slice(0, -4)))
      .map(([path, map]) => ({
        address: path.slice(0, -4),
        folder: join(BUNDLE_FOLDER, dirname(path)),
        map: new TextDecoder().decode(map),
      }));
    return placeInScript(stack, codes, (file) => isUsers(file) && !isServerOnly(file));
  }
}
