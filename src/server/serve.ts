import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { openLab } from '../cli/lab.ts';
import { findScene } from '../cli/scenes.ts';
import { isForwarded, listen } from '../cli/server/http.ts';
import { networkFor } from '../cli/server/network.ts';
import { roomPage } from '../cli/server/room-page.ts';
import { Commands, NetEvents } from '../net/commands.ts';
import type { Role } from '../net/components.ts';
import { Net } from '../net/service.ts';
import { makeDataFolder } from './data-folder.ts';
import { BRIDGE_PATH, DeviceBridge } from './devices/bridge.ts';
import { openStore } from './embedded-store.ts';
import { HostedScene } from './hosted-scene.ts';
import { isSameKey, Keys } from './keys.ts';
import { Log, standardLogger } from './log.ts';
import { Metrics } from './metrics.ts';
import type { Room, RoomEvent } from './room.ts';
import { checkOptions, MAIN_ROOM, type ServeOptions, usualDataFolder } from './serve-options.ts';
import { pathOfRoom, roomAt, siteRoutes } from './site.ts';
import { Sockets } from './sockets.ts';
import { tapesAt } from './tapes.ts';

export interface ServedRoom {
  readonly room: Room;
  readonly url: string;
  /** Whoever has one comes in with that role. */
  readonly links: Readonly<Record<Role, string>>;
}

export interface Server {
  /** As others reach it. */
  readonly url: string;
  /** As this machine reaches it, past any proxy. */
  readonly localUrl: string;
  readonly data: string;
  readonly rooms: ReadonlyMap<string, ServedRoom>;
  /** The role of a visitor with no key. */
  readonly guests: Role | 'none';
  /** The bearer token for `metrics`. Undefined while only this machine can reach the server, as none is needed then. */
  readonly metricsKey: string | undefined;
  /** Settles when it has stopped. It rejects if the last changes could not be stored, or the store was lost. */
  readonly closed: Promise<void>;
  /** Logs an error with the line of the script that it came through. It is for those that reach the process. */
  report(error: unknown): void;
  /** Stores every room, lets everyone go and frees the port. */
  close(): Promise<void>;
}

/** Hosts a scene as lasting, shared rooms, with the viewer, on one port. It resolves once people can join. */
export async function serve(options: ServeOptions): Promise<Server> {
  checkOptions(options);
  const flags = { ...options, cache: options.cache ?? true };
  const scene = findScene(options.scene, flags);
  const { data = usualDataFolder(scene, options.scene), rooms: names = [MAIN_ROOM], capacity } = options;
  const hosted = await HostedScene.compile(scene, flags);
  const log = new Log(typeof options.log === 'object' ? options.log : standardLogger(options.log ?? 'info'));
  const rooms = new Map<string, Room>();
  const metrics = new Metrics(rooms);
  /** Undone last first. */
  const opened: (() => unknown)[] = [() => log.close()];
  let [isOpen, failure]: [boolean, unknown] = [false, undefined];
  let close = (): void => {};
  const closed = new Promise<void>((resolve) => {
    close = resolve;
  }).then(async () => {
    isOpen = false;
    for (const undo of opened.reverse()) await undo();
    if (failure) throw failure;
  });
  closed.catch(() => {});
  const hear = (room: string, event: RoomEvent): void => {
    metrics.count(room, event);
    log.event(room, event);
    if (event.type !== 'closed') return;
    failure ??= event.error;
    close();
  };

  try {
    await makeDataFolder(data);
    const network = await networkFor(options, data);
    const store = options.store ?? (await openStore(data, { maxBytes: options.storeLimit }));
    if (!options.store) opened.push(() => store.close());
    const keys = await Keys.keptIn(data, options.newLinks ?? false);
    // The bundler works in a process of its own, while the rooms are built.
    const page = roomPage(scene, flags);
    page.catch(() => {});
    const isStranger = (request: IncomingMessage): boolean => network.isPublic || isForwarded(request);
    const guestsIf = (strangers: boolean): Role | 'none' => options.guests ?? (strangers ? 'none' : 'participant');
    const sockets = new Sockets(({ name }, { code, message }) => hear(name, { type: 'dropped', code, message }));

    const { devices } = options;
    const warn = (message: string): void => log.trouble('warn', { source: 'devices' }, message);
    const source = typeof devices === 'object' ? devices : await openLab({ ...options, devices }, null, warn);
    if (source !== devices) opened.push(() => source?.close());
    const bridge = source && new DeviceBridge(source);
    opened.push(() => bridge?.close());

    const routes = siteRoutes({
      rooms,
      secrets: options.key ? [data, options.key] : [data],
      isOpen: () => isOpen,
      page: async ({ name }, url) =>
        (await page)(url, { room: { name, authored: hosted.authored }, devices: source !== null }),
      metrics: (request) =>
        !isStranger(request) || isSameKey(request.headers.authorization ?? '', `Bearer ${keys.metrics}`)
          ? metrics.text()
          : undefined,
    });
    const listener = await listen(routes, options.port, {
      network,
      onRefusal: (reason, { headers: { host, origin } }) =>
        log.trouble('warn', { code: 'foreign' }, reason, { host: host?.slice(0, 200), origin: origin?.slice(0, 200) }),
      upgrade({ pathname }, request, stream, head) {
        const { room, rest } = roomAt(rooms, pathname);
        if (!isOpen || !room) return isOpen ? 404 : 503;
        const guests = guestsIf(isStranger(request));
        const admit = (key: string): Role | null =>
          key ? keys.roleOf(room.name, key) : guests === 'none' ? null : guests;
        if (rest === '/socket') return void sockets.upgrade(request, stream, head, room, admit);
        if (!bridge || rest !== BRIDGE_PATH) return 404;
        const admits = (key: string): boolean => admit(key) === 'host';
        return bridge.upgrade(request, stream, head, { admits, isProxied: options.publicUrl !== undefined });
      },
    });
    opened.push(listener.close, () => sockets.close());
    opened.push(() => Promise.all([...rooms.values()].map((room) => room.close())));

    for (const name of names) {
      const room = await hosted.open({
        name,
        store,
        capacity,
        source,
        newTape: tapesAt(options.record ?? join(data, 'recordings'), name, names.length === 1, (file) =>
          log.logger.info({ room: name, file }, 'recording'),
        ),
        onEvent: (event) => hear(name, event),
        onReport({ level, code, message, source }, thrown) {
          if (level === 'warning') return log.trouble('warn', { room: name, source, code }, message);
          metrics.countError(name);
          log.error(thrown, { room: name, source, place: hosted.placeOf(thrown) });
        },
      });
      rooms.set(name, room);
      if (options.record !== undefined) room.debrief.startRecording();
      const net = room.engine.get(Net);
      net.handle(Commands.links, () => keys.linksOf(name));
      net.on(NetEvents.left, ({ value }) =>
        log.logger.info({ room: name, person: value.id, name: value.name }, 'left'),
      );
    }
    await page;
    isOpen = true;
    log.logger.info({ url: listener.url, rooms: names, data }, 'listening');
    opened.push(() => log.logger.info('stopping'));
    const served = [...rooms].map(([name, room]) => {
      const url = listener.url + pathOfRoom(name);
      return [name, { room, url, links: keys.linksOf(name, url) }] as const;
    });
    return {
      url: listener.url,
      localUrl: listener.localUrl,
      data,
      rooms: new Map(served),
      guests: guestsIf(network.isPublic),
      metricsKey: network.isPublic ? keys.metrics : undefined,
      closed,
      report: (error) => log.error(error, { source: 'script', place: hosted.placeOf(error) }),
      close() {
        close();
        return closed;
      },
    };
  } catch (error) {
    failure = error;
    close();
    await closed;
    throw error;
  }
}
