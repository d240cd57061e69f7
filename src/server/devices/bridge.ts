import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { isForwarded } from '../../cli/server/http.ts';
import type { DeviceSource } from '../../devices/source.ts';
import { LoopTunnel } from './loop-tunnel.ts';
import { PageLink } from './page-link.ts';

/** Below a page's own address. */
export const BRIDGE_PATH = '/devices/socket';
/** Of pages that are let in, and again of connections that have not yet said who they are. */
export const MOST_PAGES = 64;
/** In bytes: of a message from a page that may send meshes to the loop, and from any other. */
const [LARGEST_NEAR, LARGEST_FAR] = [128 * 2 ** 20, 4096];
/** In milliseconds. */
const BEAT = 2000;

const NO_ENTRY = { code: 'no-entry', message: "only a host's link gives the devices", final: true };
const BUSY = { code: 'busy', message: `${MOST_PAGES} pages have the devices already`, final: false };

function isFromThisMachine(request: IncomingMessage): boolean {
  const { remoteAddress, localAddress } = request.socket;
  return remoteAddress === localAddress && !isForwarded(request);
}

const serverFor = (maxPayload: number): WebSocketServer =>
  new WebSocketServer({ noServer: true, clientTracking: false, maxPayload, perMessageDeflate: false });

/** Gives a source's reports to pages. Nothing that a page says names an address. */
export class DeviceBridge {
  readonly #source: DeviceSource;
  readonly #loop: LoopTunnel;
  readonly #servers = { near: serverFor(LARGEST_NEAR), far: serverFor(LARGEST_FAR) };
  /** Oldest first. */
  readonly #links = new Set<PageLink>();
  readonly #beat = setInterval(() => {
    for (const link of this.#links) link.beat();
  }, BEAT).unref();

  constructor(source: DeviceSource) {
    this.#source = source;
    this.#loop = new LoopTunnel(source);
  }

  /** Host and Origin must have been checked. `isProxied` says that every connection may seem to be this machine's. */
  upgrade(
    request: IncomingMessage,
    stream: Duplex,
    head: Buffer,
    { admits = (_key: string): boolean => true, isProxied = false } = {},
  ): undefined {
    const isNear = !isProxied && isFromThisMachine(request);
    const some = (welcomed: boolean): PageLink[] =>
      [...this.#links].filter(({ isWelcomed }) => isWelcomed === welcomed);
    const refusal = (key: string) => (!admits(key) ? NO_ENTRY : some(true).length >= MOST_PAGES ? BUSY : undefined);
    this.#servers[isNear ? 'near' : 'far'].handleUpgrade(request, stream, head, (socket) => {
      const link = new PageLink(socket, this.#source, this.#loop, { isNear, refusal });
      this.#links.add(link);
      socket.on('close', () => this.#links.delete(link));
      for (const stranger of some(false).slice(0, -MOST_PAGES)) stranger.terminate();
    });
  }

  close(): void {
    clearInterval(this.#beat);
    for (const link of this.#links) link.terminate();
  }
}
