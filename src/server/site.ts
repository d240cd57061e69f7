// Which address leads to what.

import { realpathSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { isInside } from '../cli/scenes.ts';
import type { Reply, Router } from '../cli/server/http.ts';
import type { Room } from './room.ts';
import { MAIN_ROOM } from './serve-options.ts';

/** From the server's own address. */
export const pathOfRoom = (name: string): string => (name === MAIN_ROOM ? '' : `rooms/${name}/`);

/** The room that a path lies in, and the rest of the path. */
export function roomAt(rooms: ReadonlyMap<string, Room>, pathname: string): { room?: Room; rest: string } {
  const [, name, rest = ''] = /^\/rooms\/([^/]*)(\/.*)?$/.exec(pathname) ?? [];
  if (name === undefined) return { room: rooms.get(MAIN_ROOM), rest: pathname };
  return { room: name === MAIN_ROOM ? undefined : rooms.get(name), rest };
}

interface Parts {
  readonly rooms: ReadonlyMap<string, Room>;
  /** What lies below each room's address, but for its blobs. */
  page(room: Room, url: URL): Promise<Reply | undefined>;
  /** Undefined for someone who may not see them. */
  metrics(request: IncomingMessage): Promise<string> | undefined;
  isOpen(): boolean;
  /** Files and folders that are never sent, whatever a script names. */
  readonly secrets: readonly string[];
}

const text = (status: number, body: string): Reply => ({ status, body, extension: '.txt' });

export function siteRoutes({ rooms, page, metrics, isOpen, secrets }: Parts): Router {
  const hidden = secrets.map((path) => realpathSync(path));
  return async (url, request) => {
    if (url.pathname === '/health') {
      const [status, word] = isOpen() ? [200, 'ok'] : [503, 'unavailable'];
      return { status, body: JSON.stringify({ status: word }), extension: '.json' };
    }
    if (url.pathname === '/metrics') {
      const body = await metrics(request);
      return body ? { body, extension: '.prom' } : text(403, 'Give the key of the metrics, as a bearer token.');
    }
    if (!isOpen()) return text(503, 'The server is starting or stopping. Try again in a moment.');
    const { room, rest } = roomAt(rooms, url.pathname);
    if (!room) return text(404, 'There is no such room. Ask its host for a link.');
    if (rest === '') return { redirect: `${room.name}/${url.search}` };
    if (rest.startsWith('/blob/')) {
      const body = room.blob(rest.slice('/blob/'.length));
      return body && { body, extension: '', immutable: true, compressed: true };
    }
    const reply = await page(room, Object.assign(new URL(url), { pathname: rest }));
    const file = reply && 'file' in reply ? realpathSync(reply.file) : undefined;
    return file && hidden.some((path) => isInside(path, file)) ? undefined : reply;
  };
}
