import { readdirSync, readFileSync } from 'node:fs';
import { extname, relative } from 'node:path';
import { CycloramaError } from '../../core/errors.ts';
import { Survey } from '../../files/serving.ts';
import { asFolder } from '../../files/sources/paths.ts';
import { createEngine } from '../../index.ts';
import type { DrawOptions, Home, Manifest, ServedFile, ServedScript } from '../../viewer/stage/manifest.ts';
import { loadDefaults, type SceneFlags } from '../flags.ts';
import { findScene, homeOfScenes, isServerOnly, type Scene } from '../scenes.ts';
import { type Reply, type Router, refusal } from './http.ts';
import { LiveScene } from './live-scene.ts';
import { addressOf, SCRIPT_FILES } from './mount.ts';
import type { PageName } from './page-code.ts';
import { isLocal, SaveRoute } from './save-route.ts';
import { pyodideReply, scriptCode } from './script-code.ts';

const STYLES = readdirSync(new URL('../../viewer', import.meta.url)).filter((name) => name.endsWith('.css'));

export const SAVE_PATH = '/save/';

export function json(value: unknown): Reply {
  return { body: JSON.stringify(value), extension: '.json' };
}

export function pageFile(name: string): Reply {
  return { body: readFileSync(new URL(`../../viewer/${name}`, import.meta.url)), extension: extname(name) };
}

function served(key: string, { kind, path, root }: Scene): ServedFile {
  const url = addressOf(key, path);
  return { name: path, url: kind === 'folder' ? asFolder(url) : url, root: asFolder(addressOf(key, root)) };
}

export function servedScript(script: Scene, index: number): ServedScript {
  return { ...served(SCRIPT_FILES, script), code: `/scripts/${index}/main.js`, volume: `/files/${SCRIPT_FILES}/` };
}

/** A page's style and code, and the files that its scene uses. */
export async function pageReply(
  { code, mounts, earlier }: LiveScene,
  { pathname, searchParams }: URL,
): Promise<Reply | undefined> {
  if (STYLES.includes(pathname.slice(1))) return pageFile(pathname.slice(1));
  if (pathname === '/place') return json(code.placeOf(searchParams.get('stack') ?? '') ?? null);
  const built = code.built(pathname);
  if (built) return { body: built, extension: extname(pathname) };
  const [, key = '', route = ''] = /^\/files\/(\w+)\/(.+)$/.exec(pathname) ?? [];
  const file = code.neighbour(pathname);
  if (file) return { file };
  // Once a page has saved, its models' addresses are those of scenes that are no longer the first.
  for (const mount of new Set([mounts.get(key), ...(/^\d+$/.test(key) ? earlier : [])])) {
    const reply = await mount?.find(decodeURIComponent(route), searchParams.get('root'));
    if (reply) return reply;
  }
  return undefined;
}

/** The routes of a page that shows `scenes`. Throws now if a script does not compile. */
export async function sceneRoutes(
  page: Exclude<PageName, 'room' | 'wall'>,
  scenes: Scene[],
  flags: SceneFlags,
  draw: DrawOptions,
  { devices = false, saving = false } = {},
): Promise<Router> {
  const scripts = scenes.filter(({ kind }) => kind === 'script');
  const secret = scripts.find(({ path }) => isServerOnly(path));
  if (secret) {
    const remedy = 'Name the script that imports it.';
    throw new CycloramaError('server-only', 'is never sent to a browser', { file: secret.path, remedy });
  }
  const { allowScripts = false } = flags;
  const engine = await createEngine();
  const survey = new Survey(engine, flags.cache);
  for (const { kind, path } of scenes) if (kind === 'folder') await survey.checkFolder(path);
  const live = await LiveScene.open(page, scenes, survey, allowScripts);
  const models = scenes.filter(({ kind }) => kind !== 'script');
  const manifest: Omit<Manifest, 'revision'> = {
    title: scenes.map(({ title }) => title).join(', '),
    models: models.map((model, index) => served(String(index), model)),
    scripts: scripts.map(servedScript),
    load: loadDefaults(flags),
    draw,
    devices,
    allowScripts,
  };
  const { folder, root, stem } = homeOfScenes(scenes);
  const key = scenes[0]?.kind === 'script' ? SCRIPT_FILES : '0';
  const home: Home = { folder: asFolder(addressOf(key, folder)), root: asFolder(addressOf(key, root)), stem };
  const saves = new SaveRoute(folder, async (path, saver) => {
    // A script goes on building its own world.
    if (scripts.length > 0) return;
    const world = { ...findScene(path, {}), path: relative('', path), root };
    // The file has each model's units and up axis, which must not be applied to it a second time.
    const load = { ...manifest.load, units: undefined, up: undefined };
    Object.assign(manifest, { title: world.title, models: [served('0', world)], load });
    await live.saved(saver, world);
  });

  return async (url, request) => {
    const { pathname } = url;
    const maySave = saving && isLocal(request);
    if (pathname.startsWith(SAVE_PATH)) {
      if (!maySave) return refusal(403, 'Only a browser on the machine that runs the viewer may save there.');
      return saves.answer(decodeURIComponent(pathname.slice(SAVE_PATH.length)), request);
    }
    if (pathname === '/') {
      // A reload shows the files as they are now.
      await live.refresh();
      return pageFile(`${page}.html`);
    }
    if (pathname === '/scene.json')
      return json({
        ...manifest,
        home: maySave ? home : undefined,
        revision: live.revision,
        scriptModules: [...live.code.scriptModules.keys()],
      });
    if (pathname === '/changes') return { events: (send) => live.follow(send) };
    if (pathname.startsWith('/pyodide/')) return pyodideReply(pathname.slice('/pyodide/'.length));
    if (pathname !== '/script-code') return pageReply(live, url);
    const code = await scriptCode(live, engine, url.searchParams.get('file') ?? '', allowScripts);
    return code && json(code);
  };
}
