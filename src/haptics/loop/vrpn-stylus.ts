// The loop's own link to a force device, so that a busy main thread delays nothing.
import { Vector3 } from 'three';
import { VrpnConnection } from '../../devices/vrpn/connection.ts';
import type { Message } from '../../devices/vrpn/decoder.ts';
import * as force from '../../devices/vrpn/force.ts';
import type { ForceDevice } from '../port.ts';
import type { LocalModel } from './local-model.ts';
import { Tip } from './tip.ts';

/** In seconds. With no pose for this long, nobody knows where the hand is. */
const SILENCE = 0.25;
const STOPS: Readonly<Record<string, Uint8Array | undefined>> = {
  [force.PLANE]: force.planeStopPayload({ spring: 0.1, damping: 0, dynamicFriction: 0, staticFriction: 0 }),
  [force.FORCE_FIELD]: force.fieldStopPayload(),
};

export class VrpnStylus {
  readonly device: ForceDevice;
  readonly tip = new Tip();
  /** Why there is no link, or null. */
  trouble: string | null = null;
  readonly #connection: VrpnConnection;
  readonly #clock: () => number;
  readonly #sent = new Map<string, Uint8Array>();

  /** `opened` is called once each new link has been told to stop what an earlier one left. */
  constructor(device: ForceDevice, clock: () => number, opened?: () => void) {
    this.device = device;
    this.#clock = clock;
    this.#connection = new VrpnConnection({
      host: device.host,
      port: device.port,
      onMessage: (sender, message) => sender === device.device && this.#hear(message),
      onOpen: () => {
        this.trouble = null;
        this.#sent.clear();
        this.stop();
        opened?.();
      },
      onDown: (cause) => {
        this.trouble = cause;
        this.tip.time = -Infinity;
      },
    });
  }

  isLive(now: number): boolean {
    return now - this.tip.time < SILENCE;
  }

  #hear(message: Message): void {
    const [{ tip }, now] = [this, this.#clock()];
    if (message.kind === 'button' && message.button < 16)
      tip.buttons = (tip.buttons & ~(1 << message.button)) | (Number(message.pressed) << message.button);
    if (message.kind !== 'pose' || message.sensor !== this.device.sensor) return;
    const position = new Vector3(...message.position);
    if (this.isLive(now)) tip.move(position, now);
    else tip.put(position, now);
    tip.rotation.set(...message.rotation);
  }

  render({ plane, effects, field }: LocalModel): void {
    this.#send(force.PLANE, plane && force.planePayload(plane));
    this.#send(force.PLANE_EFFECTS, effects && force.planeEffectsPayload(effects));
    this.#send(force.FORCE_FIELD, field && force.fieldPayload(field));
  }

  stop(): void {
    this.render({ plane: null, effects: null, field: null });
  }

  /** Only what has changed goes out. */
  #send(type: string, given: Uint8Array | null): void {
    const [payload, last] = [given ?? STOPS[type], this.#sent.get(type)];
    if (!payload || last?.every((byte, at) => byte === payload[at])) return;
    if (this.#connection.send(this.device.device, type, payload)) this.#sent.set(type, payload);
  }

  close(): Promise<void> {
    this.stop();
    return this.#connection.close();
  }
}
