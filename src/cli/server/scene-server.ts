import { readFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { CycloramaError } from '../../core/errors.ts';
import { Survey } from '../../files/serving.ts';
import { asFolder } from '../../files/sources/paths.ts';
import { createEngine } from '../../index.ts';
import type { DrawOptions, Manifest, ServedFile } from '../../viewer/stage/manifest.ts';
import { loadDefaults, type SceneFlags } from '../flags.ts';
import { isServerOnly, rootFor, type Scene } from '../scenes.ts';
import type { Reply, Router } from './http.ts';
import { addressOf, Mount, SCRIPT_FILES } from './mount.ts';
import { namesFile, namesFolder, stringPieces, wholeStrings } from './named-files.ts';
import { PageCode, type PageName } from './page-code.ts';

function json(value: unknown): Reply {
  return { body: JSON.stringify(value), extension: '.json' };
}

function pageFile(name: string): Reply {
  return { body: readFileSync(new URL(`../../viewer/${name}`, import.meta.url)), extension: extname(name) };
}

function served(key: string, { kind, path, root }: Scene): ServedFile {
  const url = addressOf(key, path);
  return { name: path, url: kind === 'folder' ? asFolder(url) : url, root: asFolder(addressOf(key, root)) };
}

/** A mount for each model or folder, and one that the scripts share. */
function mountAll(scenes: Scene[], code: PageCode, survey: Survey): Map<string, Mount> {
  const mounts = new Map<string, Mount>();
  for (const [index, { kind, root, ...scene }] of scenes.filter(({ kind }) => kind !== 'script').entries()) {
    const path = resolve(scene.path);
    const mount = new Mount(path, survey, (wanted) => (wanted === path ? root : undefined));
    mount.add(path, [root, kind === 'folder' ? path : dirname(path)]);
    mounts.set(String(index), mount);
  }
  const scripts = scenes.filter(({ kind }) => kind === 'script');
  if (scripts.length === 0) return mounts;
  const text = code.usersText();
  const [pieces, strings] = [stringPieces(text), wholeStrings(text)];
  const admit = (wanted: string, root: string | undefined, isFolder: boolean): string | undefined => {
    const script = scripts.find((each) =>
      isFolder ? namesFolder(each, strings, wanted) : namesFile(each, pieces, wanted),
    );
    return script && (root ?? rootFor(script, wanted, isFolder));
  };
  return mounts.set(SCRIPT_FILES, new Mount(scripts[0].path, survey, admit));
}

/** The routes of a page that shows `scenes`. Throws now if a script does not compile. */
export async function sceneRoutes(
  page: PageName,
  scenes: Scene[],
  flags: SceneFlags,
  draw: DrawOptions,
): Promise<Router> {
  const scripts = scenes.filter(({ kind }) => kind === 'script');
  const secret = scripts.find(({ path }) => isServerOnly(path));
  if (secret) {
    const remedy = 'Name the script that imports it.';
    throw new CycloramaError('server-only', 'is never sent to a browser', { file: secret.path, remedy });
  }
  let code = await PageCode.build(page, scripts);
  const survey = new Survey(await createEngine(), flags.cache);
  for (const { kind, path } of scenes) if (kind === 'folder') await survey.checkFolder(path);
  let mounts = mountAll(scenes, code, survey);
  let visits = 0;
  const models = scenes.filter(({ kind }) => kind !== 'script');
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
        mounts = mountAll(scenes, code, survey);
      }
      return pageFile(`${page}.html`);
    }
    if (pathname === '/viewer.css') return pageFile('viewer.css');
    if (pathname === '/scene.json') return json(manifest);
    if (pathname === '/place') return json(code.placeOf(searchParams.get('stack') ?? '') ?? null);
    const built = code.built(pathname);
    if (built) return { body: built, extension: extname(pathname) };
    const [, key = '', route = ''] = /^\/files\/(\w+)\/(.+)$/.exec(pathname) ?? [];
    const file = code.neighbour(pathname);
    return file ? { file } : mounts.get(key)?.find(decodeURIComponent(route), searchParams.get('root'));
  };
}
