import { CycloramaError, messageOf } from '../core/errors.ts';
import { createEngine, type Engine, type LoadOptions } from '../index.ts';
import { Net } from '../net/service.ts';
import { renderer } from '../render/index.ts';
import { Replay } from '../replay/service.ts';
import { hostScripts, placeOf, resumeStates } from './served-scripts.ts';
import type { DrawOptions, Manifest, ServedScript } from './stage/manifest.ts';
import { checkScript, hasScheme, type Locator, routeLoads, type ScriptModule } from './stage/script.ts';
import type { Draft } from './workbench/files/drafts.ts';

/** Something that a page can show. */
export interface Source {
  title: string;
  /** It comes from the command, and was not dropped. */
  served?: boolean;
  scripts: { file: ServedScript; module: ScriptModule }[];
  /** Unsaved work, which takes the place of the world once the scripts have built that. */
  draft?: Draft;
  /** One load for each model or folder. */
  models: ((
    engine: Engine,
    options: Pick<LoadOptions, 'signal' | 'onProgress' | 'onFormat' | 'units' | 'up'>,
  ) => Promise<unknown>)[];
}

export async function fetchManifest(): Promise<Manifest> {
  return (await fetch('scene.json')).json();
}

/** The user named a file on disk, to whom an address and its status mean nothing. */
function asMissing(error: unknown, file: string, remedy: string): unknown {
  const isMissing = error instanceof CycloramaError && error.code === 'file-missing' && error.file === file;
  return isMissing ? new CycloramaError('file-missing', 'no such file', { file, remedy, cause: error }) : error;
}

function onServer(script: ServedScript): Locator {
  const { name, root } = script;
  const [url, volume] = [script.url, script.volume].map((address) => new URL(address, location.href).pathname);
  const addressOf = (written: string | URL): URL => {
    const path = String(written).replace(/^file:\/\/\/?/, '/');
    if (hasScheme(path)) return new URL(path);
    const encoded = path.split(/[\\/]/).map(encodeURIComponent).join('/');
    const absolute = /^(\/?[a-z]%3A)?\//i;
    return new URL(absolute.test(encoded) ? encoded.replace(absolute, volume) : encoded, location.origin + url);
  };
  const onDisk = ({ pathname }: URL): string => decodeURIComponent(pathname.slice(volume.length));
  return {
    locate(written, ownRoot) {
      const address = addressOf(written);
      if (!address.href.startsWith(location.origin + volume)) return undefined;
      // The server lists a folder at its address with a final slash.
      if (!/(\.[^/]*|\/)$/.test(address.pathname)) address.pathname += '/';
      const relative = typeof written === 'string' && !/^([\\/]|[a-z]+:)/i.test(written);
      const shown = relative ? name.replace(/[^\\/]*$/, '') + written.replace(/^\.\//, '') : `/${onDisk(address)}`;
      if (ownRoot === undefined) {
        const inside = onDisk(address).startsWith(onDisk(new URL(root, location.href)));
        return { input: address.href, name: shown, root: inside ? root : new URL('.', address).href };
      }
      address.searchParams.set('root', onDisk(addressOf(ownRoot)));
      return { input: address.href, name: shown, root: addressOf(ownRoot).href };
    },
    explain: (error, file) =>
      asMissing(
        error,
        file,
        "Paths start from the script's folder, and a string in the script must hold the name or extension.",
      ),
  };
}

/** The scene that the command serves. Its scripts' top levels run now. */
export async function servedSource({ title, scripts, models, load }: Manifest): Promise<Source> {
  return {
    title,
    served: true,
    scripts: await Promise.all(
      scripts.map(async (file) => ({
        file,
        module: checkScript(await import(new URL(file.code, location.href).href), file.name),
      })),
    ),
    models: models.map(
      ({ url, name, root }) =>
        (engine, options) =>
          engine.load(url, { ...load, ...options, name, root }).catch((error) => {
            throw asMissing(error, name, 'It opens again as soon as it is back.');
          }),
    ),
  };
}

export function engineFor(source: Source, canvas: HTMLCanvasElement, draw: DrawOptions, cache = true): Promise<Engine> {
  const plugins = new Set(source.scripts.flatMap(({ module }) => module.plugins ?? []));
  return createEngine({ cache, plugins: [renderer({ canvas, ...draw }), ...plugins] });
}

/** Builds each script's base world, then runs its part for the one local participant. A recording takes only their plugins. */
export async function runScripts(engine: Engine, source: Source, manifest: Manifest): Promise<void> {
  if (engine.extensions(Replay).length > 0) return;
  // What the user drops on the page is not what they allowed.
  if (source.served) hostScripts(engine, manifest);
  for (const { file, module } of source.scripts) {
    routeLoads(engine, manifest.load, onServer(file));
    await module.default(engine);
  }
  if (source.served) resumeStates(engine);
  await runLocal(engine, source, manifest);
}

/** Runs each script's part for this page's participant. */
export async function runLocal(engine: Engine, { scripts }: Source, { load }: Manifest): Promise<void> {
  for (const { file, module } of scripts) {
    routeLoads(engine, load, onServer(file));
    await module.local?.(engine, engine.extensions(Net).at(-1)?.me ?? { id: 'local', name: 'Local' });
  }
}

/** One line for any failure. */
export async function describeFailure(error: unknown, sceneName: string): Promise<string> {
  if (error instanceof CycloramaError && error.file) return error.message;
  const place = await placeOf(error);
  return [place ?? sceneName, messageOf(error)].filter(Boolean).join(': ');
}
