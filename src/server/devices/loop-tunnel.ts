import { messageOf } from '../../core/errors.ts';
import { Word } from '../../devices/bridge/protocol.ts';
import type { DeviceSource } from '../../devices/source.ts';
import type { LoopPort } from '../../haptics/port.ts';

export interface LoopUser {
  /** Whether it may move the force device. */
  readonly isNear: boolean;
  send(word: number, body?: unknown): void;
}

/** In bytes. Smaller arrays are as quick to copy. */
const SMALLEST_MOVED = 65_536;
const DEEPEST = 8;

function findLargeBuffers(value: unknown, found: ArrayBuffer[], depth = 0): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength >= SMALLEST_MOVED && value.byteLength === value.buffer.byteLength)
      found.push(value.buffer as ArrayBuffer);
  } else if (typeof value === 'object' && value !== null && depth < DEEPEST)
    for (const part of Object.values(value)) findLargeBuffers(part, found, depth + 1);
  return found;
}

/** Lends a source's haptic loop to one page at a time. */
export class LoopTunnel {
  readonly #source: DeviceSource;
  #open: { user: LoopUser; serial: number; port: LoopPort } | null = null;

  constructor(source: DeviceSource) {
    this.#source = source;
  }

  open(user: LoopUser, serial: number): void {
    const end = (reason: string): void => user.send(Word.EndLoop, [serial, reason]);
    if (!this.#source.openLoop) return void end('there is no force device');
    if (!user.isNear) return void end('only a page on the machine that runs the bridge may move the force device');
    if (this.#open) return void end(`${this.#open.user === user ? 'this' : 'another'} page is using the force device`);
    try {
      const open = { user, serial, port: this.#source.openLoop() };
      this.#open = open;
      open.port.listen((body) => this.#open === open && user.send(Word.Loop, [serial, body]));
      open.port.onEnd((reason) => {
        if (this.#open === open) this.#open = null;
        end(reason);
      });
    } catch (error) {
      end(messageOf(error));
    }
  }

  pass(user: LoopUser, serial: number, body: unknown): void {
    if (this.#open?.user === user && this.#open.serial === serial)
      this.#open.port.send(body, findLargeBuffers(body, []));
  }

  /** With no `serial`, whichever the page has. */
  close(user: LoopUser, serial = this.#open?.serial): void {
    const open = this.#open;
    if (open?.user !== user || open.serial !== serial) return;
    this.#open = null;
    open.port.close();
  }
}
