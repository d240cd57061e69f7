// A leader with its server.
import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CycloramaError } from '../../core/errors.ts';
import { encodeLayout } from '../../display/layout/transfer.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { Display } from '../../display/service.ts';
import { usersFolder } from '../../files/cache/disk.ts';
import { Survey } from '../../files/serving.ts';
import { createEngine } from '../../index.ts';
import { isSameKey, Keys } from '../../server/keys.ts';
import type { DrawOptions, Manifest } from '../../viewer/stage/manifest.ts';
import { loadDefaults } from '../flags.ts';
import { isServerOnly, type Scene } from '../scenes.ts';
import { listen, type Reply, USUAL_PORT } from '../server/http.ts';
import { LiveScene } from '../server/live-scene.ts';
import { type NetworkFlags, networkFor } from '../server/network.ts';
import { relative } from '../server/room-page.ts';
import { json, pageFile, pageReply, servedScript } from '../server/scene-server.ts';
import { Leader } from './leader.ts';
import { openWorld, type WorldOptions } from './led-world.ts';
import { Sockets } from './sockets.ts';

export interface ClusterOptions extends WorldOptions, NetworkFlags, Partial<DrawOptions> {
  port?: number;
  /** The first part of every path, once it is open to the network. Unless given, one is made and kept. */
  secret?: string;
  barrierTimeout?: number;
  checkSync?: boolean;
  testPattern?: boolean;
  onNews?(line: string): void;
}

export interface Cluster {
  readonly leader: Leader;
  /** Of the preview: as other machines reach it, and as this one does. */
  readonly url: string;
  readonly localUrl: string;
  close(): void;
}

const BARRIER_TIMEOUT = 250;
const NO_SECRET = 'This display answers only at the address that its leader printed.';

async function secretFor({ secret }: ClusterOptions, isPublic: boolean): Promise<string | undefined> {
  if (secret !== undefined && !/^[\w-]{8,100}$/.test(secret))
    throw new CycloramaError('bad-secret', 'the secret is not 8 to 100 letters, digits, - and _', {
      remedy: 'Check --secret.',
    });
  if (secret !== undefined || !isPublic) return secret;
  const folder = join(usersFolder(), 'cluster');
  await mkdir(folder, { recursive: true });
  return (await Keys.keptIn(folder, false)).keyOf('display', 'host');
}

/** Builds the world and listens. Frames begin with `leader.run()`. */
export async function startCluster(
  scenes: readonly Scene[],
  layout: DisplayLayout,
  options: ClusterOptions,
): Promise<Cluster> {
  // Nobody is at a kiosk to accept a self-signed certificate.
  const own = await networkFor({ ...options, tls: options.cert !== undefined }, usersFolder());
  const named = layout.leader?.address.toLowerCase();
  const network = { ...own, answersTo: (name: string) => own.answersTo(name) || (own.isPublic && name === named) };
  const secret = await secretFor(options, network.isPublic);
  const scripts = scenes.filter(({ kind, path }) => kind === 'script' && !isServerOnly(path));
  // The bundler works in a process of its own, while the world is built.
  const bundling = LiveScene.open('wall', scripts, new Survey(await createEngine(), options.cache));
  bundling.catch(() => {});
  const world = await openWorld(scenes, layout, options);
  let leader: Leader | undefined;
  try {
    const [live, layoutBytes] = [await bundling, encodeLayout(layout)];
    const { backend = 'auto', lod, occlusion, governor = true } = options;
    const draw = { backend, lod, occlusion };
    const revision = createHash('sha256').update(live.code.hash).update(layoutBytes).digest('hex').slice(0, 16);
    const manifest: Manifest = {
      title: scenes.map(({ title }) => title).join(', ') || layout.name,
      models: [],
      scripts: scripts.map(servedScript).map(relative),
      load: loadDefaults(options),
      draw,
      revision: { run: revision, count: 0 },
    };
    const { barrierTimeout = BARRIER_TIMEOUT, checkSync = false, onNews = () => {} } = options;
    const led = await Leader.open(world, layout, { barrierTimeout, checkSync, governor, revision, onNews });
    leader = led;
    world.engine.get(Display).testPattern = options.testPattern ?? false;
    /** What follows the secret, if that is right. */
    const within = ({ pathname }: URL): string | undefined => {
      const [, first, rest = ''] = /^\/([^/]*)(\/.*)?$/.exec(pathname) ?? [];
      return secret === undefined ? pathname : isSameKey(first ?? '', secret) ? rest : undefined;
    };
    const route = async (url: URL): Promise<Reply | undefined> => {
      const path = within(url);
      if (path === undefined) return { status: 403, body: NO_SECRET, extension: '.txt' };
      if (path === '') return { redirect: `${secret}/${url.search}` };
      if (path === '/') return pageFile('wall.html');
      if (path === '/scene.json') return json(manifest);
      if (path === '/windows.json') return json(led.roll);
      if (path === '/layout') return { body: layoutBytes, extension: '' };
      if (!path.startsWith('/blob/')) return pageReply(live, Object.assign(new URL(url), { pathname: path }));
      const body = led.blob(path.slice('/blob/'.length));
      return body && { body, extension: '' };
    };
    const sockets = new Sockets(led);
    // Other machines have been told the port.
    const port = options.port ?? layout.leader?.port ?? (network.isPublic ? USUAL_PORT : undefined);
    const listener = await listen(route, port, {
      network,
      upgrade: (url, request, stream, head) =>
        within(url) === '/socket' ? sockets.upgrade(request, stream, head) : 403,
    });
    const path = secret === undefined ? '' : `${secret}/`;
    return {
      leader: led,
      url: listener.url + path,
      localUrl: listener.localUrl + path,
      close() {
        led.close();
        sockets.close();
        listener.close();
      },
    };
  } catch (error) {
    if (leader) leader.close();
    else world.engine.dispose();
    throw error;
  }
}
