import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import { type Network, THIS_MACHINE } from './network.ts';
import { type Reply, send } from './replies.ts';

export type { Reply };
/** `url` starts from the server's own address, whatever path a proxy puts that under. */
export type Router = (url: URL, request: IncomingMessage) => Promise<Reply | undefined>;

export interface Listener {
  /** As others reach it, and as this machine does. */
  url: string;
  localUrl: string;
  close(): void;
}

interface ListenOptions {
  network?: Network;
  /** Other sites whose pages it answers too. */
  origins?: readonly string[];
  /** Takes over a connection that asks for another protocol, or returns the status to refuse it with. */
  upgrade?(url: URL, request: IncomingMessage, stream: Duplex, head: Buffer): number | undefined;
  /** Whether `PUT` is passed on for an address. */
  writable?(url: URL): boolean;
  /** Is told of each request with a foreign Host or Origin. */
  onRefusal?(reason: string, request: IncomingMessage): void;
}

const HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Content-Security-Policy': "frame-ancestors 'self'",
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

export const USUAL_PORT = 4360;
const MOST_CONNECTIONS = 16_384;
/** In milliseconds, for a connection to say what it wants. */
const PATIENCE = 20_000;
const FOREIGN = 'This server answers only its own pages, by its own names. Behind a proxy it needs --public-url.';

/** A foreign Host means DNS rebinding, and a foreign Origin another site's page. Any port passes, for SSH tunnels. */
function isOwn(
  { headers }: IncomingMessage,
  { answersTo, tls, publicUrl }: Network,
  origins: readonly string[],
): boolean {
  const { host = '', origin } = headers;
  const [, name = ''] = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/.exec(host.toLowerCase()) ?? [];
  // Where a proxy adds TLS, the same name without it is another site.
  const own = !tls && host === publicUrl?.host ? undefined : `${tls ? 'https' : 'http'}://${host}`;
  return name !== '' && answersTo(name) && [undefined, own, publicUrl?.origin, ...origins].includes(origin);
}

/** A proxy that the server has not been told of brings strangers, though they seem to come from this machine. */
export const isForwarded = ({ headers }: IncomingMessage): boolean =>
  ['forwarded', 'x-forwarded-for', 'x-real-ip', 'via'].some((name) => name in headers);

/** A proxy may take its path off a request, or leave it on. */
function addressOf({ url: target = '/' }: IncomingMessage, { publicUrl }: Network): URL {
  const url = URL.parse(target, 'http://localhost') ?? new URL('http://localhost/nothing');
  const path = publicUrl?.pathname ?? '/';
  if (url.pathname.startsWith(path)) url.pathname = url.pathname.slice(path.length - 1);
  return url;
}

async function answer(
  route: Router,
  network: Network,
  request: IncomingMessage,
  writable: ListenOptions['writable'],
): Promise<Reply> {
  const methods = ['GET', 'HEAD', ...(writable?.(addressOf(request, network)) ? ['PUT'] : [])];
  if (!methods.includes(request.method ?? '')) return refusal(405, 'Only GET and HEAD work.');
  // Without its final slash, a page would look for its code one folder up.
  const [, folder] = /([^/]+)\/$/.exec(network.publicUrl?.pathname ?? '') ?? [];
  if (`${request.url}/` === network.publicUrl?.pathname) return { redirect: `./${folder}/` };
  return (await route(addressOf(request, network), request)) ?? refusal(404, 'The scene has no such file.');
}

export const refusal = (status: number, body: string): Reply => ({ status, body, extension: '.txt' });

async function bind(server: Server, port: number, address: string | undefined): Promise<void> {
  await once(server.listen(port, address), 'listening').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'EADDRNOTAVAIL')
      throw new CycloramaError('no-port', `${address} is not this machine's`, { remedy: 'Check --bind.', cause });
    const problem = cause.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${cause.code})`;
    throw new CycloramaError('no-port', `port ${port} ${problem}`, { remedy: 'Choose another with --port.', cause });
  });
}

/** Listens on loopback, unless `network` says otherwise. Port 0 takes any free port, and none the usual one if it is free. */
export async function listen(
  route: Router,
  port: number | undefined,
  { network = THIS_MACHINE, origins = [], upgrade, writable, onRefusal }: ListenOptions = {},
): Promise<Listener> {
  const isRefused = (request: IncomingMessage): boolean => {
    if (isOwn(request, network, origins)) return false;
    onRefusal?.(FOREIGN, request);
    return true;
  };
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    try {
      await send(
        isRefused(request) ? refusal(403, FOREIGN) : await answer(route, network, request, writable),
        request,
        response,
      );
    } catch (error) {
      const status = error instanceof CycloramaError || error instanceof URIError ? 400 : 500;
      if (response.headersSent) response.destroy();
      else await send(refusal(status, messageOf(error)), request, response);
    }
  };
  const limits = { headersTimeout: PATIENCE, requestTimeout: PATIENCE, connectionsCheckingInterval: PATIENCE / 4 };
  const server: Server = network.tls
    ? createSecureServer({ ...limits, ...network.tls, handshakeTimeout: PATIENCE }, respond)
    : createServer(limits, respond);
  server.maxConnections = MOST_CONNECTIONS;
  if (upgrade) {
    server.on('upgrade', (request, stream, head) => {
      stream.on('error', () => {});
      const status = isRefused(request) ? 403 : upgrade(addressOf(request, network), request, stream, head);
      const line = status && `HTTP/1.1 ${status} ${STATUS_CODES[status]}`;
      if (line) stream.end(`${line}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`, () => stream.destroy());
    });
  }
  await bind(server, port ?? USUAL_PORT, network.bind).catch((error) =>
    // A proxy has been told the port.
    port === undefined && !network.publicUrl ? bind(server, 0, network.bind) : Promise.reject(error),
  );
  const urlBy = (name: string): string =>
    `${network.tls ? 'https' : 'http'}://${name}:${(server.address() as AddressInfo).port}/`;
  return {
    url: network.publicUrl?.href ?? urlBy(network.name),
    localUrl: urlBy(network.localName),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
