import { invalid } from '../../core/fields.ts';
import type { LoopPort } from '../../haptics/port.ts';
import { Connection } from '../../net/client/connection.ts';
import { overHttp } from '../../net/client/transport.ts';
import { bodyOf, type Farewell, message, Op } from '../../net/wire.ts';
import { checkOptions } from '../../picking/scope.ts';
import type { DeviceState } from '../reports.ts';
import { NO_ROLES } from '../roles.ts';
import type { DeviceSource } from '../source.ts';
import { standsFor } from '../tracking/sensor.ts';
import { Stream } from '../tracking/stream.ts';
import { type Batch, BRIDGE_PROTOCOL, type BridgeHello, type BridgeWelcome, type LoopWord, Word } from './protocol.ts';

export interface ConnectOptions {
  /** For `cyclorama serve`, the key of a host's link. */
  key?: string;
}

/** Among the links. */
const BRIDGE = 'bridge';

interface FarLoop {
  readonly serial: number;
  readonly listeners: ((message: unknown) => void)[];
  readonly enders: ((reason: string) => void)[];
}

class BridgedSource implements DeviceSource {
  roles = NO_ROLES;
  openLoop: (() => LoopPort) | undefined;
  readonly #stream = new Stream();
  readonly listen = this.#stream.listen;
  #connection: Connection | undefined;
  readonly #loops = new Map<number, FarLoop>();
  #serial = 0;
  #isClosed = false;

  constructor(url: URL, key: string) {
    this.#say(BRIDGE, 'connecting', 'connecting to the bridge');
    void overHttp(url, false).then((transport) => {
      if (this.#isClosed) return;
      this.#connection = new Connection(transport, {
        opened: () => this.#send(Op.Hello, { protocol: BRIDGE_PROTOCOL, key } satisfies BridgeHello),
        receive: (bytes) => this.#receive(bytes),
        lost: (why) => this.#lost(why),
      });
    });
  }

  #send(word: number, body?: unknown): void {
    this.#connection?.send(message(word, body));
  }

  #say(device: string, state: DeviceState, text: string): void {
    if (this.#stream.links.get(device)?.status.state !== state)
      this.#stream.take({ kind: 'status', device, sensor: null, state, message: text, time: Date.now() / 1000 });
  }

  #receive(bytes: Uint8Array): void {
    const [word] = bytes;
    if (word === Op.Welcome) {
      const { roles, hasLoop } = bodyOf<BridgeWelcome>(bytes);
      if (JSON.stringify(roles) !== JSON.stringify(this.roles)) this.roles = roles;
      this.openLoop = hasLoop ? () => this.#openLoop() : undefined;
      this.#say(BRIDGE, 'live', 'the bridge is connected');
    } else if (word === Word.Reports) {
      this.#send(Word.Taken);
      for (const [report, count] of bodyOf<Batch>(bytes)) {
        if (count > 1) standsFor.set(report, count);
        this.#stream.take(report, this);
      }
    } else if (word === Word.Loop || word === Word.EndLoop) {
      const [serial, body] = bodyOf<LoopWord>(bytes);
      if (word === Word.EndLoop) this.#endLoop(serial, String(body));
      else for (const listener of this.#loops.get(serial)?.listeners ?? []) listener(body);
    }
  }

  #lost(why: Farewell | undefined): boolean {
    const text = why
      ? `the bridge to the devices is closed: ${why.message}`
      : 'the bridge to the devices does not answer';
    this.#cut(text);
    if (why?.final) this.#connection?.close();
    return !why?.final;
  }

  #cut(text: string): void {
    this.openLoop = undefined;
    for (const serial of this.#loops.keys()) this.#endLoop(serial, text);
    for (const name of this.#stream.links.keys()) this.#say(name, 'offline', text);
    this.#stream.cut(this, 'offline', text);
  }

  #openLoop(): LoopPort {
    const loop: FarLoop = { serial: ++this.#serial, listeners: [], enders: [] };
    const { serial } = loop;
    this.#loops.set(serial, loop);
    this.#send(Word.OpenLoop, [serial]);
    return {
      isLocal: false,
      send: (body) => this.#loops.has(serial) && this.#send(Word.Loop, [serial, body]),
      listen: (listener) => loop.listeners.push(listener),
      onEnd: (listener) => loop.enders.push(listener),
      close: () => this.#loops.delete(serial) && this.#send(Word.EndLoop, [serial]),
    };
  }

  #endLoop(serial: number, reason: string): void {
    const loop = this.#loops.get(serial);
    this.#loops.delete(serial);
    for (const listener of loop?.enders ?? []) listener(reason);
  }

  close(): void {
    this.#isClosed = true;
    this.#connection?.close();
    this.#cut('the bridge to the devices is closed');
  }
}

/**
 * The devices of a bridge, at the address that `serveDevices` gave. It connects again whenever the link is lost. Its roles
 * are empty until it has connected.
 */
export function connectDevices(url: string | URL, options: ConnectOptions = {}): DeviceSource {
  checkOptions('connectDevices options', options, ['key']);
  const base = globalThis.location?.href;
  const address = URL.canParse(url, base) ? new URL(url, base) : undefined;
  if (!address || !/^(http|ws)s?:$/.test(address.protocol)) throw invalid('url', 'the http address of a bridge', url);
  if (!address.pathname.endsWith('/')) address.pathname += '/';
  return new BridgedSource(address, options.key ?? '');
}
