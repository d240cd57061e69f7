import { type Control, type Controls, Cue, type Frame, type SentRumble } from '../../display/cluster/protocol.ts';
import type { ShowOptions } from '../../display/service.ts';
import type { DeviceFeed, DeviceOptions } from '../../input/devices.ts';
import type { Input } from '../../input/service.ts';
import { message } from '../../net/wire.ts';

/** Has the leader's `Input` hear this page's devices too. Make it before the first frame, which connects them. */
export class Forwarding {
  showing: ShowOptions;
  readonly #input: Input;
  readonly #canvas: HTMLCanvasElement;
  readonly #send: (bytes: Uint8Array) => void;
  readonly #devices: DeviceOptions[] = [];
  #calls: Control[] = [];

  constructor(input: Input, canvas: HTMLCanvasElement, showing: ShowOptions, send: (bytes: Uint8Array) => void) {
    this.showing = showing;
    this.#input = input;
    this.#canvas = canvas;
    this.#send = send;
    const connect = input.connect.bind(input);
    input.connect = (options) => this.#tap(connect(options), options);
  }

  #tap(feed: DeviceFeed, options: DeviceOptions): DeviceFeed {
    const device = this.#devices.push(options) - 1;
    const { rumble, ...described } = options;
    // A gamepad is read whole at each frame.
    const values = new Map<string, number>();
    this.#note(['connect', device, described, rumble !== undefined]);
    return {
      device: feed.device,
      set: (control, value) => {
        if (value !== (values.get(control) ?? 0)) this.#note(['set', device, control, value]);
        values.set(control, value);
        feed.set(control, value);
      },
      move: (control, amount) => {
        if (amount !== 0) this.#note(['move', device, control, amount]);
        feed.move(control, amount);
      },
      point: (cursor) => {
        this.#note(['point', device, cursor]);
        feed.point(cursor);
      },
      release: () => {
        if (values.size > 0) this.#note(['release', device]);
        values.clear();
        feed.release();
      },
      disconnect: () => {
        this.#note(['disconnect', device]);
        feed.disconnect();
      },
    };
  }

  #note(call: Control): void {
    if (this.#calls.push(call) > 1) return;
    queueMicrotask(() => {
      const { clientWidth, clientHeight } = this.#canvas;
      const [calls, { pointerLocked }] = [this.#calls.splice(0), this.#input];
      const controls: Controls = { calls, pointerLocked, size: [clientWidth, clientHeight], showing: this.showing };
      this.#send(message(Cue.Controls, controls));
    });
  }

  /** Reading an action is what claims its keys from the page, and shows its button on a touch screen. */
  follow({ pointerLock, answered }: Frame): void {
    const input = this.#input;
    input.pointerLock = pointerLock;
    for (const { name } of input.actions) if (answered.includes(name)) input.down(name);
  }

  rumble([device, effect]: SentRumble): void {
    this.#devices[device]?.rumble?.(effect);
  }
}
