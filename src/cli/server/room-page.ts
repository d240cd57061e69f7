import { Survey } from '../../files/serving.ts';
import { createEngine } from '../../index.ts';
import type { Manifest, ServedScript } from '../../viewer/stage/manifest.ts';
import { loadDefaults, type SceneFlags } from '../flags.ts';
import { isServerOnly, type Scene } from '../scenes.ts';
import type { Reply } from './http.ts';
import { LiveScene } from './live-scene.ts';
import { json, pageFile, pageReply, servedScript } from './scene-server.ts';

type RoomPage = (url: URL, more: Pick<Manifest, 'room' | 'devices'>) => Promise<Reply | undefined>;

/** A room may lie under any path. */
export function relative({ name, url, root, code, volume }: ServedScript): ServedScript {
  return { name, url: `.${url}`, root: `.${root}`, code: `.${code}`, volume: `.${volume}` };
}

/**
 * The routes below a room's address: the viewer, and what a script does in a page. The world itself comes from the room, so
 * neither its files nor the code that builds it are served. It stays as it was at the start, as the room does.
 */
async function build(scene: Scene, scripts: Scene[], flags: SceneFlags): Promise<RoomPage> {
  const live = await LiveScene.open('room', scripts, new Survey(await createEngine(), flags.cache));
  const manifest: Manifest = {
    title: scene.title,
    models: [],
    scripts: scripts.map(servedScript).map(relative),
    load: loadDefaults(flags),
    draw: { backend: 'auto', lod: true, occlusion: true, governor: true },
    revision: { run: live.code.hash, count: 0 },
  };
  const page = pageFile('viewer.html');
  return async (url, more) => {
    if (url.pathname === '/') return page;
    if (url.pathname === '/scene.json') return json({ ...manifest, ...more });
    const reply = await pageReply(live, url);
    // A chunk is named by its content.
    return reply && 'body' in reply
      ? { ...reply, compressed: true, immutable: url.pathname.startsWith('/chunks/') }
      : reply;
  };
}

/** It rejects if a script cannot run in a page. With none, nothing can fail, so the bundling waits for the first visitor. */
export async function roomPage(scene: Scene, flags: SceneFlags): Promise<RoomPage> {
  if (scene.kind === 'script' && !isServerOnly(scene.path)) return build(scene, [scene], flags);
  let page: Promise<RoomPage> | undefined;
  return async (url, more) => {
    page ??= build(scene, [], flags);
    return (await page)(url, more);
  };
}
