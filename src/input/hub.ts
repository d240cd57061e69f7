import type { CoreEngine } from '../core/engine.ts';
import { messageOf } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import type { Vec2 } from '../core/math.ts';
import { Schema } from '../core/schema.ts';
import { type Action, ActionMap, type ActionOptions, type SavedBindings } from './action-map.ts';
import { ActionStates, PRESS } from './action-states.ts';
import { type Binding, controlsOf, type FullBinding, PARTS_OF } from './bindings.ts';
import { checkControl, kindOf, splitControl } from './controls.ts';
import { type Device, type DeviceFeed, type DeviceOptions, Devices, type Rumble } from './devices.ts';
import { InputEvents } from './events.ts';
import type { ActionEvent } from './period.ts';
import type { Input, RebindOptions } from './service.ts';
import { STANDARD_ACTIONS } from './standard-actions.ts';

const motor = field.number({ default: 1, min: 0, max: 1 });
const effects = new Schema<Rumble & { device: string }, Partial<Rumble> & { device?: string }>('rumble', {
  strong: motor,
  weak: motor,
  leftTrigger: field.number({ min: 0, max: 1 }),
  rightTrigger: field.number({ min: 0, max: 1 }),
  seconds: field.number({ default: 0.2, min: 0, max: 5 }),
  device: field.string(),
});

/** Joins devices to actions. It is the `Input` service, and more for the sources that are built in. */
export class Hub implements Input {
  pointerLock = false;
  pointerLocked = false;
  /** Is told when the user's bindings change. */
  onRebound: (() => void) | undefined;
  readonly states: ActionStates;
  readonly #engine: CoreEngine;
  readonly #map = new ActionMap();
  readonly #devices: Devices;
  /** Those that the program defined, which it may be hearing of by events alone. */
  readonly #own = new Set<string>();
  #enabled = true;
  #device: Device | null = null;
  /** The last but for keyboards, since keys are pressed while a mouse points. */
  #pointing: Device | null = null;
  #capture: ((control: string | null) => void) | null = null;

  constructor(engine: CoreEngine) {
    this.#engine = engine;
    this.#devices = new Devices({
      plugged: (device, connected) => {
        if (this.device === device) this.device = null;
        engine.world.events.emit(connected ? InputEvents.connected : InputEvents.disconnected, device);
      },
      changed: (device, control, value, before) => this.#changed(device, control, value, before),
      moved: (device, control, amount) => {
        this.device = device;
        this.states.move(device, control, amount);
      },
    });
    this.states = new ActionStates(this.#map, this.#devices);
    for (const [name, options] of Object.entries(STANDARD_ACTIONS)) this.#map.define(name, options);
  }

  #changed(device: Device, control: string, value: number, before: number): void {
    const isPress = Math.abs(value) >= PRESS && Math.abs(before) < PRESS;
    if (isPress) this.device = device;
    if (isPress && this.#capture) {
      const half =
        value < 0
          ? '-'
          : /^(axis\d+|twist|lift|roll)$|[a-z][XY]$/.test(control) && device.kind !== 'keyboard'
            ? '+'
            : '';
      const path = `${device.kind}/${control}${half}`;
      // Otherwise it would set off its new action at once.
      this.#devices.ignoreUntilReleased(device, control);
      this.#capture(path === 'keyboard/Escape' ? null : path);
    }
    this.states.refresh({ device: device.id, control, cursor: this.#devices.connected.get(device)?.cursor ?? null });
  }

  get enabled(): boolean {
    return this.#enabled;
  }
  set enabled(enabled: boolean) {
    if (enabled === this.#enabled) return;
    this.#enabled = enabled;
    this.#refresh();
  }

  #refresh(): void {
    this.states.muted = !this.#enabled || this.capturing;
    this.states.refresh();
  }

  get capturing(): boolean {
    return this.#capture !== null;
  }

  get actions(): Action[] {
    return [...this.#map.all.values()];
  }

  get answered(): Action[] {
    return this.#enabled ? this.actions.filter(({ name }) => this.#own.has(name) || this.states.wasAsked(name)) : [];
  }

  /** Whether a control, or one of a pair, is ours and not the page's. */
  claims({ kind, id }: Device, control: string, orAsModifier = false): boolean {
    const matches = (path: string): boolean => {
      const { device, name } = splitControl(path);
      return (device === kind || device === id) && [control, `${control}X`, `${control}Y`].includes(name);
    };
    const uses = (binding: FullBinding): boolean =>
      controlsOf(binding).some(matches) || (orAsModifier && !!binding.with && matches(binding.with));
    return this.capturing || this.answered.some(({ bindings }) => bindings.some(uses));
  }

  define(name: string, options: ActionOptions): void {
    const fault = this.#map.define(name, options);
    if (fault) this.#engine.reporter.warn('bad-bindings', `Saved bindings are left out: ${messageOf(fault)}`, 'input');
    this.#own.add(name);
    this.#refresh();
  }

  down(action: string): boolean {
    return this.states.isDown(this.states.ask(action).name);
  }

  pressed(action: string): boolean {
    return this.#happened(action, 'pressed');
  }

  released(action: string): boolean {
    return this.#happened(action, 'released');
  }

  #happened(action: string, type: ActionEvent['type']): boolean {
    this.states.ask(action);
    return this.events.some((event) => event.action === action && event.type === type);
  }

  value(action: string): number {
    return this.vector(action)[0];
  }

  vector(action: string): Vec2 {
    return this.states.valueOf(this.states.ask(action));
  }

  get events(): readonly ActionEvent[] {
    return this.states.period.events;
  }

  consume(action: string): void {
    this.states.consume(this.#map.get(action).name);
  }

  bind(action: string, bindings: readonly Binding[] | null): void {
    this.#map.bind(action, bindings);
    this.#refresh();
    this.onRebound?.();
  }

  saveBindings(): SavedBindings {
    return this.#map.save();
  }

  loadBindings(saved: SavedBindings): void {
    this.#map.load(saved);
    this.#refresh();
    this.onRebound?.();
  }

  capture({ signal }: { signal?: AbortSignal } = {}): Promise<string | null> {
    this.cancelCapture();
    if (signal?.aborted) return Promise.resolve(null);
    return new Promise((resolve) => {
      signal?.addEventListener('abort', this.cancelCapture);
      this.#capture = (control) => {
        signal?.removeEventListener('abort', this.cancelCapture);
        this.#capture = null;
        this.#refresh();
        resolve(control);
      };
      this.#refresh();
    });
  }

  readonly cancelCapture = (): void => this.#capture?.(null);

  async rebind(action: string, { part = 'control', signal }: RebindOptions = {}): Promise<string | null> {
    const { type } = this.#map.get(action);
    if (!PARTS_OF[type].includes(part)) throw invalid('part', `one of ${PARTS_OF[type].join(', ')}`, part);
    const captured = await this.capture({ signal });
    if (captured === null) return null;
    const isWhole = part === 'control' && type !== 'button';
    const control = isWhole ? captured.replace(type === 'vector' ? /[XY][+-]$/ : /[+-]$/, '') : captured;
    const bindings = [...this.#map.get(action).bindings];
    const index = bindings.findIndex((binding) => binding[part] && kindOf(binding[part]) === kindOf(control));
    bindings[index < 0 ? bindings.length : index] = { ...bindings[index], [part]: control };
    this.bind(action, bindings);
    return control;
  }

  get devices(): Device[] {
    return [...this.#devices.connected.keys()];
  }

  get device(): Device | null {
    return this.#device;
  }
  set device(device: Device | null) {
    this.#device = device;
    if (device?.kind !== 'keyboard') this.#pointing = device;
  }

  get cursor(): Vec2 | null {
    return (this.#pointing && this.#devices.connected.get(this.#pointing)?.cursor) ?? null;
  }

  control(control: string): number {
    checkControl(control, false, 'control');
    return this.#devices.read(control);
  }

  connect(options: DeviceOptions): DeviceFeed {
    return this.#devices.connect(options);
  }

  rumble(effect: Partial<Rumble> & { device?: string } = {}): void {
    const { device, leftTrigger, rightTrigger, ...grips } = effects.merge(effects.defaults, effect);
    const rumble = leftTrigger || rightTrigger ? { ...grips, leftTrigger, rightTrigger } : grips;
    for (const [{ id, kind }, state] of this.#devices.connected)
      if (!device || device === id || device === kind) state.rumble?.(rumble);
  }
}
