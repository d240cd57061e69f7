import { messageOf } from '../../core/errors.ts';
import type { Hands } from '../../devices/gloves/service.ts';
import type { Devices } from '../../devices/service.ts';
import { FINGERS } from '../../display/xr/joints.ts';
import { button, download, element } from '../../widgets/dom.ts';

const STORAGE = 'cyclorama:gloves';
const SIDES = ['right', 'left'] as const;
type Side = (typeof SIDES)[number];
const NAMES = { right: 'Right hand', left: 'Left hand' };

/** Only a change is written, or a screen reader would say it at each frame. */
export function say(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Shows each hand's fingers, and takes its flat hand and its fist. The result is kept in the browser, and can be saved. */
export class GloveCalibration {
  readonly #none = element('p', { class: 'advice' }, 'None is named in a device file.');
  readonly #message = element('p', { class: 'remedy', role: 'status' });
  readonly #rows = SIDES.map((side) => {
    const doing = element('p', {});
    const meters = Object.keys(FINGERS).map((finger) =>
      element('meter', { 'aria-label': `${NAMES[side]}: ${finger}` }),
    );
    const take = (label: string, pose: 'open' | 'closed'): HTMLElement =>
      button({ 'aria-label': `${NAMES[side]}: ${label}` }, () => this.#take(side, pose), label);
    const row = element('div', { class: 'row' }, doing, take('Flat', 'open'), take('Fist', 'closed'));
    return { side, doing, meters, root: element('div', {}, row, element('div', { class: 'fingers' }, ...meters)) };
  });
  readonly #keeping = element(
    'div',
    { class: 'row' },
    button({}, () => this.#save(), 'Save for the device file'),
    button({}, () => this.#forget(), 'Forget'),
  );
  readonly root = element('div', {}, this.#none, ...this.#rows.map(({ root }) => root), this.#message, this.#keeping);
  #hands: Hands | undefined;
  #devices: Devices | undefined;

  attach(hands: Hands, devices: Devices): void {
    [this.#hands, this.#devices] = [hands, devices];
    this.#guarded(() => {
      const stored = localStorage.getItem(STORAGE);
      if (stored) hands.loadCalibration(JSON.parse(stored));
    });
  }

  /** Storage may be forbidden, full, or written by something else. */
  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      say(this.#message, messageOf(error));
    }
  }

  #take(side: Side, pose: 'open' | 'closed'): void {
    this.#guarded(() => {
      const isDone = this.#hands?.calibrate(side, pose);
      const next = pose === 'open' ? 'Now make a fist, and press Fist.' : 'Now hold it flat, and press Flat.';
      say(this.#message, isDone ? 'Calibrated. This browser keeps it.' : next);
      if (isDone) localStorage.setItem(STORAGE, JSON.stringify(this.#hands?.saveCalibration()));
    });
  }

  #forget(): void {
    say(this.#message, '');
    this.#hands?.loadCalibration({});
    this.#guarded(() => localStorage.removeItem(STORAGE));
  }

  /** In the form of a device file's keys. */
  #save(): void {
    const saved = this.#hands?.saveCalibration() ?? {};
    const entries = SIDES.flatMap((side) => {
      const key = side === 'right' ? 'wand' : 'leftHand';
      const role = this.#devices?.roles[key]?.glove;
      const glove = {
        ...(role && { device: role.device, sensor: role.sensor, fingers: role.fingers }),
        ...saved[side],
      };
      return saved[side] ? [`  "${key}": { "glove": ${JSON.stringify(glove)} }`] : [];
    });
    download('gloves.json', new Blob([`{\n${entries.join(',\n')}\n}\n`], { type: 'application/json' }));
  }

  show(): void {
    const [hands, roles] = [this.#hands, this.#devices?.roles];
    for (const { side, doing, meters, root } of this.#rows) {
      const state = hands?.[side];
      root.hidden = !state;
      if (!state) continue;
      const gesture = (['fist', 'point', 'pinch'] as const).find((name) => state.gestures[name]);
      say(doing, `${NAMES[side]}${gesture ? `: ${gesture}` : ''}`);
      for (const [finger, meter] of meters.entries()) meter.value = state.curls[finger];
    }
    const sensed = SIDES.flatMap((side) => hands?.[side] ?? []);
    const isNamed = roles?.wand?.glove || roles?.leftHand?.glove;
    const advice = sensed.every(({ calibrated }) => calibrated)
      ? ''
      : 'Not calibrated: hold a hand flat, and press Flat.';
    say(
      this.#none,
      sensed.length > 0 ? advice : isNamed ? 'Waiting for the glove.' : 'None is named in a device file.',
    );
    this.#keeping.hidden = Object.keys(hands?.saveCalibration() ?? {}).length === 0;
  }
}
