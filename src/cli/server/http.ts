import { open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CycloramaError, messageOf } from '../../core/errors.ts';

/** Sends values as they come, until the function that it returns is called. */
type Feed = (send: (value: unknown) => void) => () => void;
/** A file on disk, bytes with the extension that gives their type, or server-sent events. */
export type Reply = { file: string } | { body: string | Uint8Array; extension: string } | { events: Feed };
export type Router = (url: URL) => Promise<Reply | undefined>;

export interface Listener {
  url: string;
  close(): void;
}

const HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Content-Security-Policy': "frame-ancestors 'self'",
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.map': 'application/json',
  '.wasm': 'application/wasm',
};
const BYTES = 'application/octet-stream';

/** A foreign Host means DNS rebinding, and a foreign Origin another site's page. Any port passes, for SSH tunnels. */
function isLocal({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return (
    /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(host) && (origin === undefined || origin === `http://${host}`)
  );
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(reason);
}

async function sendFile(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const file = await open(path);
  try {
    // A scene's files never get a type that a browser would run as a page.
    const type = ['.js', '.wasm'].includes(extname(path)) ? TYPES[extname(path)] : BYTES;
    response.writeHead(200, { 'Content-Type': type, 'Content-Length': (await file.stat()).size });
    if (request.method === 'HEAD') response.end();
    else await pipeline(file.createReadStream({ highWaterMark: 1 << 20, autoClose: false }), response);
  } finally {
    await file.close();
  }
}

function sendEvents(feed: Feed, request: IncomingMessage, response: ServerResponse): void {
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  if (request.method === 'HEAD' || response.closed) return void response.end();
  const stop = feed((value) => response.write(`retry: 1000\ndata: ${JSON.stringify(value)}\n\n`));
  response.once('close', stop);
}

async function answer(route: Router, request: IncomingMessage, response: ServerResponse): Promise<void> {
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
  if (!isLocal(request)) return refuse(response, 403, 'This server answers only its own pages, on localhost.');
  if (request.method !== 'GET' && request.method !== 'HEAD') return refuse(response, 405, 'Only GET and HEAD work.');
  try {
    const reply = await route(new URL(request.url ?? '/', 'http://localhost'));
    if (!reply) return refuse(response, 404, 'The scene has no such file.');
    if ('events' in reply) return sendEvents(reply.events, request, response);
    if ('file' in reply) return await sendFile(reply.file, request, response);
    response.setHeader('Content-Type', TYPES[reply.extension] ?? BYTES).end(reply.body);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else refuse(response, error instanceof CycloramaError || error instanceof URIError ? 400 : 500, messageOf(error));
  }
}

/** Listens on loopback only. Port 0 takes any free port. */
export async function listen(route: Router, port: number): Promise<Listener> {
  const server = createServer((request, response) => void answer(route, request, response));
  await new Promise<void>((resolve, reject) => {
    server.once('error', (cause: NodeJS.ErrnoException) => {
      const problem = cause.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${cause.code})`;
      reject(
        new CycloramaError('no-port', `port ${port} ${problem}`, { remedy: 'Choose another with --port.', cause }),
      );
    });
    server.listen(port, '127.0.0.1', resolve);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
