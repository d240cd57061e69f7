import type { DeviceState } from '../../devices/reports.ts';
import type { Roles, SensorName } from '../../devices/roles.ts';
import { Devices, type LabDevice } from '../../devices/service.ts';
import { element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import { sentence } from '../room/notices.ts';
import type { Session } from '../session.ts';
import type { Panels } from '../ui/panels.ts';
import type { Tool, Toolbar } from '../ui/toolbar.ts';

/** In milliseconds: between looks, and how long a sensor may be out of sight before that is said. */
const [INTERVAL, BLINK] = [250, 400];
const MOST_ROWS = 100;

/** What each sensor is for, as a person would say it. */
function usesOf({ head, wand, leftHand }: Roles): [string, SensorName | null | undefined][] {
  return [
    ['head', head],
    ...[wand?.tracker, wand?.buttons, wand?.stick, wand?.glove].map((part) => ['wand', part] as [string, SensorName]),
    ...[leftHand?.tracker, leftHand?.buttons, leftHand?.stick, leftHand?.glove].map(
      (part) => ['left hand', part] as [string, SensorName],
    ),
  ];
}

function useOf(roles: Roles, { device, sensor }: LabDevice): string | undefined {
  if (roles.stylus?.device === device) return 'stylus';
  return usesOf(roles).find(([, part]) => part?.device === device && part.sensor === sensor)?.[0];
}

/** The one thing that is most wrong, or ''. A bridge that is down comes first, since it explains the rest. */
function troubleOf(devices: Devices): string {
  // A server with only buttons is silent until one is pressed.
  const isWell = devices.list.length > 0 && devices.list.every(({ state }) => state === 'live');
  const link = devices.links.find(({ state }) => state === 'offline' || (state === 'silent' && !isWell));
  if (link) return sentence(link.message);
  const lost = devices.list.flatMap((one) =>
    one.state === 'lost' && one.age * 1000 > BLINK ? (useOf(devices.roles, one) ?? []) : [],
  );
  const names = new Intl.ListFormat('en-GB').format(new Set(lost));
  return names && `Tracking of the ${names} is lost. The last pose is held.`;
}

function row(name: string, note: string, state: DeviceState, reading: string = state): HTMLElement {
  const words = element('span', {}, name, element('small', {}, note));
  return element('li', { 'data-state': state }, words, element('output', { 'aria-live': 'off' }, reading));
}

function rowOf(one: LabDevice, roles: Roles): HTMLElement {
  const { id, kinds, state, rate, pressed } = one;
  const held = pressed.size > 0 && `pressed: ${[...pressed].join(', ')}`;
  const note = [useOf(roles, one), kinds.join(', '), held].filter(Boolean).join(' · ');
  return row(id, note, state, state === 'live' && rate >= 1 ? `${Math.round(rate)} Hz` : state);
}

/** The list of lab devices, and the notice that one has failed. Neither shows until there is a device. */
export class DevicesPanel {
  readonly tool: Tool;
  readonly #words = element('span');
  readonly notice = element(
    'div',
    { class: 'devices-notice surface problem', role: 'status', hidden: '' },
    icon('warning'),
    this.#words,
  );
  readonly #embodied = element('input', { type: 'checkbox' });
  readonly #choice = element('label', {}, this.#embodied, 'Use as my head and hands');
  readonly #list = element('ul');
  #session: Session | undefined;
  #offered = false;
  #due = 0;

  constructor(panels: Panels) {
    this.tool = {
      icon: 'tracker',
      label: 'Lab devices',
      key: '8',
      panel: true,
      offered: () => this.#offered,
      run: (source) => {
        if (this.#devices) this.#fill(this.#devices);
        panels.toggle(source, 'Devices', () => [this.#choice, this.#list]);
      },
    };
    this.#embodied.addEventListener('change', () => {
      const devices = this.#devices;
      if (this.#embodied.checked) this.#session?.prepareForTracking();
      if (devices) devices.embodied = this.#embodied.checked;
    });
  }

  get #devices(): Devices | undefined {
    return this.#session?.engine.extensions(Devices).at(-1);
  }

  /** At each frame. */
  follow(session: Session, toolbar: Toolbar): void {
    this.#session = session;
    if (performance.now() < this.#due) return;
    this.#due = performance.now() + INTERVAL;
    const devices = this.#devices;
    const offered = !!devices && devices.links.length + devices.list.length > 0;
    const trouble = devices ? troubleOf(devices) : '';
    if (devices && this.#list.checkVisibility()) this.#fill(devices);
    if (offered === this.#offered && trouble === this.#words.textContent) return;
    this.#offered = offered;
    this.#words.textContent = trouble;
    this.notice.hidden = trouble === '';
    toolbar.buttonOf(this.tool).classList.toggle('problem', trouble !== '');
    toolbar.refresh();
  }

  #fill({ roles, links, list, embodied }: Devices): void {
    this.#choice.hidden = !(roles.head || roles.wand || roles.leftHand);
    this.#embodied.checked = embodied;
    // The page's own link to the command is of interest only when it fails.
    const shown = links.filter(({ name, state }) => name !== 'bridge' || state !== 'live');
    const inUse = (one: LabDevice): number => (useOf(roles, one) ? 0 : 1);
    const sensors = list.toSorted((a, b) => inUse(a) - inUse(b));
    this.#list.replaceChildren(
      ...shown.map(({ name, state, message }) => row(name, state === 'live' ? '' : sentence(message), state)),
      ...sensors.slice(0, MOST_ROWS).map((one) => rowOf(one, roles)),
      ...(list.length > MOST_ROWS ? [element('li', {}, `And ${list.length - MOST_ROWS} more.`)] : []),
    );
  }
}
