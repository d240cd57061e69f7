import { readFileSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { CycloramaError } from '../../core/errors.ts';
import type { DrawOptions, Manifest, ServedFile } from '../../viewer/stage/manifest.ts';
import { loadDefaults, type SceneFlags } from '../flags.ts';
import { isServerOnly, rootFor, type Scene, type SceneFile } from '../scenes.ts';
import type { Reply, Router } from './http.ts';
import { addressOf, Mount, SCRIPT_FILES } from './mount.ts';
import { namesFile, stringPieces } from './named-files.ts';
import { PageCode, type PageName } from './page-code.ts';

function json(value: unknown): Reply {
  return { body: JSON.stringify(value), extension: '.json' };
}

function pageFile(name: string): Reply {
  return { body: readFileSync(new URL(`../../viewer/${name}`, import.meta.url)), extension: extname(name) };
}

function served(key: string, { path, root }: SceneFile): ServedFile {
  return { name: path, url: addressOf(key, path), root: addressOf(key, root).replace(/\/?$/, '/') };
}

/** A mount for each model, and one that the scripts share. */
function mountAll(files: SceneFile[], code: PageCode): Map<string, Mount> {
  const mounts = new Map<string, Mount>();
  for (const [index, { path, root }] of files.filter(({ kind }) => kind === 'model').entries()) {
    mounts.set(
      String(index),
      new Mount(path, (wanted) => (wanted === resolve(path) ? root : undefined)).add(resolve(path), root),
    );
  }
  const scripts = files.filter(({ kind }) => kind === 'script');
  if (scripts.length === 0) return mounts;
  const pieces = stringPieces(code.usersText());
  const admit = (wanted: string, root: string | undefined): string | undefined => {
    const script = scripts.find((candidate) => namesFile(candidate, pieces, wanted));
    return script && (root ?? rootFor(script, wanted));
  };
  return mounts.set(SCRIPT_FILES, new Mount(scripts[0].path, admit));
}

/** The routes of a page that shows `scenes`. Throws now if a script does not compile. */
export async function sceneRoutes(
  page: PageName,
  scenes: Scene[],
  flags: SceneFlags,
  draw: DrawOptions,
): Promise<Router> {
  const files = scenes.flatMap((scene) => scene.files);
  const scripts = files.filter(({ kind }) => kind === 'script');
  const secret = scripts.find(({ path }) => isServerOnly(path));
  if (secret) {
    const remedy = 'Name the script that imports it.';
    throw new CycloramaError('server-only', 'is never sent to a browser', { file: secret.path, remedy });
  }
  let code = await PageCode.build(page, scripts);
  let mounts = mountAll(files, code);
  let visits = 0;
  const models = files.filter(({ kind }) => kind === 'model');
  const manifest: Manifest = {
    title: scenes.map(({ title }) => title).join(', '),
    models: models.map((model, index) => served(String(index), model)),
    scripts: scripts.map((script, index) => ({
      ...served(SCRIPT_FILES, script),
      code: `/scripts/${index}/main.js`,
      volume: `/files/${SCRIPT_FILES}/`,
    })),
    load: loadDefaults(flags),
    draw,
  };

  return async ({ pathname, searchParams }) => {
    if (pathname === '/') {
      // A reload shows the files as they are now. A script that no longer compiles is answered with its error.
      if (visits++ > 0) {
        if (scripts.length > 0) code = await PageCode.build(page, scripts);
        mounts = mountAll(files, code);
      }
      return pageFile(`${page}.html`);
    }
    if (pathname === '/viewer.css') return pageFile('viewer.css');
    if (pathname === '/scene.json') return json(manifest);
    if (pathname === '/place') return json(code.placeOf(searchParams.get('stack') ?? '') ?? null);
    const built = code.built(pathname);
    if (built) return { body: built, extension: extname(pathname) };
    const [, key = '', route = ''] = /^\/files\/(\w+)\/(.+)$/.exec(pathname) ?? [];
    const file =
      code.neighbour(pathname) ?? (await mounts.get(key)?.find(decodeURIComponent(route), searchParams.get('root')));
    return file ? { file } : undefined;
  };
}
