import { createHash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin, type PluginBuild } from 'esbuild';
import { compileError } from '../../scripts/compile.ts';
import { BUNDLE_FOLDER, type Bundle, bundle, TOP } from '../bundle.ts';
import { definesScripts, isInside, isServerOnly, type Scene } from '../scenes.ts';
import { type MappedCode, placeInScript } from '../script-errors.ts';
import { ENGINE, engineCode, engineEntries, fromLibrary, type PageName } from './engine-code.ts';
import { addressOf, SCRIPT_FILES } from './mount.ts';

export type { PageName };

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

function leaveOutServerFiles(builder: PluginBuild): void {
  builder.onLoad({ filter: /\.server\./i }, ({ path }) =>
    isServerOnly(path) ? { contents: standIn(path), loader: 'js' } : undefined,
  );
}

export const withoutServerFiles: Plugin = { name: 'server-only', setup: leaveOutServerFiles };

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
    leaveOutServerFiles(builder);
    // A user's file finds its neighbours among the scene's files. One that starts a worker is left to the bundler.
    builder.onLoad({ filter: /\.m?[jt]s$/ }, ({ path }) => {
      const source = isUsers(path) ? readFileSync(path, 'utf8') : '';
      if (!source.includes('import.meta.url') || source.includes('new Worker')) return undefined;
      const address = `(new URL(${JSON.stringify(TOP + addressOf(SCRIPT_FILES, path).slice(1))}, import.meta.url).href)`;
      return { contents: source.replaceAll('import.meta.url', address), loader: path.endsWith('ts') ? 'ts' : 'js' };
    });
  },
};

const PAGE_PART = 'page-part';

/** The entry point `page-part:FILE` is a script's `plugins` and `local`. What only `default` uses is shaken out. */
const pageParts: Plugin = {
  name: PAGE_PART,
  setup(builder) {
    builder.onResolve({ filter: /^page-part:/ }, ({ path }) => ({
      path: path.slice(PAGE_PART.length + 1),
      namespace: PAGE_PART,
    }));
    builder.onLoad({ filter: /./, namespace: PAGE_PART }, ({ path }) => ({
      contents: `import * as script from ${JSON.stringify(path)};
        export const plugins = script.plugins, local = script.local;
        export default () => {};`,
      resolveDir: dirname(path),
    }));
  },
};

/** What is left of the users' own code in those entry points. */
async function shakenText(entryPoints: string[]): Promise<string> {
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    write: false,
    format: 'esm',
    outdir: BUNDLE_FOLDER,
    packages: 'external',
    charset: 'utf8',
    // It drops the comments, which name each source file.
    minifyWhitespace: true,
    logLevel: 'silent',
    plugins: [pageParts, withoutServerFiles],
  });
  return outputFiles.map(({ text }) => text).join('\n');
}

/** A page and the scene's scripts, which share one copy of the engine. */
export class PageCode {
  readonly #bundle: Bundle;
  /** The user's own files that the browser gets, as code or as neighbours. */
  readonly sources: string[];
  /** The text of those that are code. */
  readonly usersText: string;
  /** By address, those that define scripts and are not a scene themselves. They are reloaded with no new page. */
  readonly scriptModules: ReadonlyMap<string, string>;

  #maps: MappedCode[] | undefined;

  private constructor(built: Bundle, scenes: readonly Scene[], shaken?: string) {
    this.#bundle = built;
    const isSent = (file: string): boolean => isUsers(file) && !isServerOnly(file);
    const inputs = built.inputs.filter(isSent);
    this.sources = [...inputs, ...[...built.files.values()].filter(isSent)];
    const entries = scenes.map(({ path }) => realpathSync(path));
    const modules = inputs.filter((file) => !entries.includes(file) && definesScripts(file));
    this.scriptModules = new Map(modules.map((file) => [addressOf(SCRIPT_FILES, file), file]));
    this.usersText =
      shaken ??
      inputs
        .filter((file) => /\.(m?[jt]s|json)$/.test(file))
        .map((file) => readFileSync(file, 'utf8'))
        .join('\n');
  }

  static async build(
    page: PageName,
    scripts: readonly Scene[],
    withLibrary = false,
    useCache = true,
  ): Promise<PageCode> {
    const isShaken = page === 'room' || page === 'wall';
    const entries = scripts.map(({ path }) => (isShaken ? `${PAGE_PART}:${resolve(path)}` : resolve(path)));
    const entryPoints = Object.fromEntries(entries.map((entry, index) => [`scripts/${index}/main`, entry]));
    // A map with its sources would give away what was shaken out.
    const mapped = { sourcemap: 'linked', sourcesContent: !isShaken } as const;
    const plugins = [pageParts, forTheBrowser];
    try {
      const engine = await engineCode(page, withLibrary || scripts.length > 0, useCache);
      if (scripts.length === 0) return new PageCode(engine, scripts);
      const own = await bundle({ ...mapped, entryPoints, plugins: [fromLibrary(engine), ...plugins] });
      const engineFiles = new Set(engine.inputs);
      // A script that imports three itself, say, must still get the engine's own copy.
      const built = own.inputs.some((file) => engineFiles.has(file))
        ? await bundle({ ...mapped, entryPoints: { ...engineEntries(page, withLibrary), ...entryPoints }, plugins })
        : { ...own, built: new Map([...engine.built, ...own.built]), files: new Map([...engine.files, ...own.files]) };
      return new PageCode(built, scripts, isShaken ? await shakenText(entries) : undefined);
    } catch (error) {
      throw compileError(error);
    }
  }

  /** Differs whenever the code does. */
  get hash(): string {
    const hash = createHash('sha256');
    for (const path of [...this.#bundle.built.keys()].sort())
      if (path.endsWith('.js')) hash.update(this.built(path) as Uint8Array);
    return hash.digest('hex').slice(0, 16);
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
    this.#maps ??= [...this.#bundle.built]
      .filter(([path]) => path.endsWith('.js.map'))
      .map(([path, map]) => ({
        address: path.slice(0, -4),
        folder: join(BUNDLE_FOLDER, dirname(path)),
        map: new TextDecoder().decode(map),
      }));
    return placeInScript(stack, this.#maps, (file) => isUsers(file) && !isServerOnly(file));
  }
}
