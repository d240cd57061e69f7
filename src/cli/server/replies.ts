import { open } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

/** Sends values as they come, until the function that it returns is called. */
type Feed = (send: (value: unknown) => void) => () => void;

interface Content {
  body: string | Uint8Array;
  /** It gives the type. */
  extension: string;
  status?: number;
  /** Its address never stands for anything else. */
  immutable?: boolean;
  /** For bytes that are sent again and again: they are compressed once. */
  compressed?: boolean;
}

/** A file on disk, some content, server-sent events, or a relative address to go to. */
export type Reply = { file: string } | Content | { events: Feed } | { redirect: string };

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.prom': 'text/plain; version=0.0.4; charset=utf-8',
  '.json': 'application/json',
  '.map': 'application/json',
  '.wasm': 'application/wasm',
};
const BYTES = 'application/octet-stream';

const zipped = new WeakMap<Uint8Array, Promise<Uint8Array>>();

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

async function sendContent(content: Content, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { body, extension, status = 200, immutable, compressed } = content;
  response.statusCode = status;
  response.setHeader('Content-Type', TYPES[extension] ?? BYTES);
  if (immutable) response.setHeader('Cache-Control', 'private, max-age=31536000, immutable');
  if (compressed) response.setHeader('Vary', 'Accept-Encoding');
  const accepts = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/.test(String(request.headers['accept-encoding']));
  if (!compressed || !accepts || typeof body === 'string') return void response.end(body);
  if (!zipped.has(body)) zipped.set(body, promisify(gzip)(body));
  const small = await zipped.get(body);
  response.setHeader('Content-Encoding', 'gzip').end(small);
}

export async function send(reply: Reply, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if ('events' in reply) sendEvents(reply.events, request, response);
  else if ('redirect' in reply) response.writeHead(307, { Location: reply.redirect }).end();
  else if ('file' in reply) await sendFile(reply.file, request, response);
  else await sendContent(reply, request, response);
}
