import { messageOf } from '../../core/errors.ts';
import { Hands } from '../../devices/gloves/service.ts';
import { Joysticks } from '../../devices/joysticks/service.ts';
import { hidAvailability, pageHid } from '../../devices/local/hid.ts';
import { SPACEMOUSE } from '../../devices/local/names.ts';
import { Devices } from '../../devices/service.ts';
import { SpaceMouse } from '../../devices/spacemouse/service.ts';
import { button, element } from '../../widgets/dom.ts';
import { CAP_MODES, type CapMode, CapSteering } from '../controls/cap.ts';
import type { Session } from '../session.ts';
import { addPlugin } from '../stage/plugins.ts';
import type { Panels } from '../ui/panels.ts';
import type { Tool } from '../ui/toolbar.ts';
import { GloveCalibration, say } from './connect-gloves.ts';

const TITLE = 'Controllers';

/** The panel that connects a SpaceMouse or a joystick, and calibrates gloves. Its choices stay from scene to scene. */
export class Controllers {
  readonly tool: Tool;
  readonly #mice = element('p', { role: 'status' });
  readonly #sticks = element('p', { role: 'status' });
  readonly #trouble = element('p', { class: 'remedy', role: 'status' });
  readonly #modes = new Map<CapMode, HTMLInputElement>();
  readonly #choices = element('div', { role: 'radiogroup', 'aria-label': 'The SpaceMouse is to' });
  readonly #hint = element('p', { class: 'remedy' });
  readonly #shake = button({}, () => this.#tryForces(), 'Try it');
  readonly #gloves = new GloveCalibration();
  #mode: CapMode = 'camera';
  #session: Session | undefined;
  #steering: CapSteering | undefined;
  /** Whether there is a device to load the plugin for. */
  #isWanted = false;

  constructor(panels: Panels) {
    for (const [mode, label] of Object.entries(CAP_MODES) as [CapMode, string][]) {
      const input = element('input', { type: 'radio', name: 'cap' });
      input.addEventListener('change', () => this.#choose(mode));
      this.#modes.set(mode, input);
      this.#choices.append(element('label', {}, input, label));
    }
    this.#choose('camera');
    this.tool = {
      icon: 'joystick',
      label: 'SpaceMouse, joysticks and gloves',
      key: '7',
      panel: true,
      run: (source) => {
        this.#want();
        panels.toggle(source, TITLE, () => this.#content());
      },
    };
    addEventListener('gamepadconnected', ({ gamepad }) => gamepad.mapping !== 'standard' && this.#want());
    pageHid()?.addEventListener('connect', () => this.#want());
    // A frame that may not use WebHID rejects, and the panel's buttons then say so.
    pageHid()
      ?.getDevices()
      .then(
        (allowed) => allowed.length > 0 && this.#want(),
        () => {},
      );
  }

  #want(): void {
    this.#isWanted = true;
    const engine = this.#session?.engine;
    if (engine) addPlugin(engine, 'devices').catch((error) => engine.reporter.error(error, 'viewer'));
  }

  #choose(mode: CapMode): void {
    this.#mode = mode;
    for (const [own, input] of this.#modes) input.checked = own === mode;
  }

  #content(): Node[] {
    const found = hidAvailability();
    const connect = (label: string, service: typeof SpaceMouse | typeof Joysticks): HTMLElement =>
      button(found.available ? {} : { disabled: '' }, () => void this.#request(service), label);
    say(this.#trouble, found.available ? '' : `${found.reason}. ${found.remedy}`);
    this.#show();
    return [
      element('h3', {}, 'SpaceMouse'),
      element('div', { class: 'row' }, this.#mice, connect('Connect…', SpaceMouse)),
      this.#choices,
      this.#hint,
      element('h3', {}, 'Joysticks'),
      element('div', { class: 'row' }, this.#sticks, this.#shake, connect('Allow forces…', Joysticks)),
      this.#trouble,
      element('h3', {}, 'Gloves'),
      this.#gloves.root,
    ];
  }

  async #request(service: typeof SpaceMouse | typeof Joysticks): Promise<void> {
    const engine = this.#session?.engine;
    say(this.#trouble, '');
    try {
      if (engine) await addPlugin(engine, 'devices');
      await engine?.get<SpaceMouse | Joysticks>(service).request();
    } catch (error) {
      say(this.#trouble, messageOf(error));
    }
  }

  #tryForces(): void {
    const effect = { type: 'periodic', strength: 0.4, frequency: 12 } as const;
    this.#session?.engine.get(Joysticks).play(effect, { device: 'joystick', seconds: 0.6 });
  }

  attach(session: Session): void {
    [this.#session, this.#steering] = [session, undefined];
    if (this.#isWanted) this.#want();
    session.engine.on('input', () => this.#tick(session), { source: 'viewer' });
  }

  #tick(session: Session): void {
    const mouse = session.engine.extensions(SpaceMouse).at(-1);
    if (mouse && !this.#steering) this.#begin(session, mouse);
    this.#steering?.tick(this.#mode);
    if (this.#mice.isConnected && this.#mice.checkVisibility()) this.#show();
  }

  /** The left button goes between the camera and the selected part, and the right one shows everything. */
  #begin(session: Session, mouse: SpaceMouse): void {
    const steering = new CapSteering(session, mouse);
    this.#steering = steering;
    this.#gloves.attach(session.engine.get(Hands), session.engine.get(Devices));
    session.engine.get(Devices).listen((report) => {
      if (report.kind !== 'button' || report.device !== SPACEMOUSE || !report.pressed || !steering.isFree) return;
      if (report.button === 0) this.#choose(this.#mode === 'part' ? 'camera' : 'part');
      if (report.button === 1) session.frameAll();
    });
  }

  #show(): void {
    const engine = this.#session?.engine;
    const [mouse, joysticks] = [engine?.extensions(SpaceMouse).at(-1), engine?.extensions(Joysticks).at(-1)];
    const [mice, sticks] = [mouse?.connected ?? [], joysticks?.connected ?? []];
    say(this.#mice, mice.map(({ name }) => name).join(', ') || 'None is connected.');
    this.#choices.hidden = mice.length === 0;
    const needsPart = this.#mode === 'part' && !this.#session?.selection.hit;
    const hint = !this.#steering?.isFree
      ? 'The scene has it at present.'
      : needsPart
        ? 'Click a part to select it.'
        : '';
    say(this.#hint, mice.length > 0 ? hint : '');
    const named = sticks.map(({ id, name }) => `${name}${joysticks?.hasForces(id) ? ', with forces' : ''}`);
    say(this.#sticks, named.join('; ') || 'Press a button on one.');
    this.#shake.hidden = !sticks.some(({ rumbles }) => rumbles);
    this.#gloves.show();
  }
}
