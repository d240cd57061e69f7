import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

/** A page's code: built text by URL path, and the files on disk that the code names, by URL path. */
export interface Bundle {
  built: Map<string, Uint8Array>;
  files: Map<string, string>;
  /** Every source file that went in. */
  inputs: string[];
  /** The names that each entry point exports, by URL path. */
  exports: Map<string, string[]>;
}

/** What source maps are relative to. Nothing is written there. */
export const BUNDLE_FOLDER = resolve('.cyclorama-bundle');

/** In an address that code resolves against `import.meta.url`, it becomes the way up to the bundle's folder. */
export const TOP = '@cyclorama-top/';

const NEIGHBOUR = /(new\s+Worker\(\s*)?new\s+URL\(\s*(['"])(\.\.?\/[^'"\n]+)\2\s*,\s*import\.meta\.url\s*,?\s*\)/g;

/** Follows `new URL('./file', import.meta.url)` as Vite does: a worker is bundled, any other file is served. */
function neighbours(into: Bundle, options: BuildOptions): Plugin {
  return {
    name: 'neighbours',
    setup(builder) {
      builder.onLoad({ filter: /\.m?[jt]s$/, namespace: 'file' }, async ({ path }) => {
        const source = await readFile(path, 'utf8');
        if (!source.includes('import.meta.url')) return undefined;
        const workers: Record<string, string> = {};
        const contents = source.replace(NEIGHBOUR, (text, worker: string | undefined, _quote, name: string) => {
          const file = resolve(dirname(path), name);
          if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return text;
          const folder = `assets/${createHash('sha256').update(file).digest('hex').slice(0, 16)}`;
          if (worker) workers[`${folder}/worker`] = file;
          else into.files.set(`/${folder}/${basename(file)}`, file);
          const address = `${TOP}${folder}/${worker ? 'worker.js' : encodeURIComponent(basename(file))}`;
          return `${worker ?? ''}new URL(${JSON.stringify(address)}, import.meta.url)`;
        });
        if (Object.keys(workers).length > 0) await bundle({ ...options, entryPoints: workers }, into);
        return { contents, loader: path.endsWith('ts') ? 'ts' : 'js' };
      });
    },
  };
}

/** Bundles for the browser, in memory. The entry point `name` is at `/name.js`. */
export async function bundle(
  options: BuildOptions,
  into: Bundle = { built: new Map(), files: new Map(), inputs: [], exports: new Map() },
): Promise<Bundle> {
  const outdir = BUNDLE_FOLDER;
  const { outputFiles, metafile } = await build({
    bundle: true,
    format: 'esm',
    target: 'es2022',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['node:*'],
    logLevel: 'silent',
    ...options,
    plugins: [...(options.plugins ?? []), neighbours(into, options)],
    outdir,
    write: false,
    metafile: true,
  });
  for (const { path, contents } of outputFiles) {
    const steps = relative(outdir, path).split(sep);
    const bytes = Buffer.from(contents.buffer, contents.byteOffset, contents.byteLength);
    const up = '../'.repeat(steps.length - 1) || './';
    const output = metafile.outputs[relative('', path).replaceAll(sep, '/')];
    if (output?.entryPoint) into.exports.set(`/${steps.join('/')}`, output.exports);
    into.built.set(
      `/${steps.join('/')}`,
      bytes.includes(TOP) ? Buffer.from(String(bytes).replaceAll(TOP, up)) : contents,
    );
  }
  // A package may put nothing in the place of a module that is only for Node, and a stand-in for the library is no file.
  const inputs = Object.keys(metafile.inputs).filter((input) => !/^(\(disabled\)|library):/.test(input));
  into.inputs.push(...inputs.map((input) => resolve(input)));
  return into;
}
