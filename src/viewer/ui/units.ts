import { boundsOf, type Engine, ModelInstance } from '../../index.ts';
import { placedLands } from '../../scene/land.ts';
import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import type { LoadDefaults } from '../stage/manifest.ts';
import { lengths } from './format.ts';

export type Frame = Pick<LoadDefaults, 'units' | 'up'>;

/** Metres. STL is for parts and printing, and is nearly always in millimetres. */
export const ABSURD = { stl: 20, other: 1000 };

/** Says how large a scene of models is, and opens it again with other units or another up axis. */
export class UnitsBar {
  readonly root = element('section', { class: 'units surface', 'aria-label': 'Units and up axis', hidden: '' });
  readonly #reopen: (frame: Frame) => void;
  readonly #onClose: () => void;
  /** Whether the scene on show is made of files. */
  offered = false;

  constructor(reopen: (frame: Frame) => void, onClose: () => void) {
    this.#reopen = reopen;
    this.#onClose = onClose;
  }

  /** It shows by itself for a model that is absurdly large, and stays while the user is choosing. */
  attach(engine: Engine, frame: Frame | undefined, isChoosing: boolean): void {
    const bounds = frame && boundsOf(engine.world);
    this.offered = Boolean(bounds);
    this.root.hidden = true;
    if (!frame || !bounds) return;
    const sides = bounds.max.map((high, axis) => high - bounds.min[axis]);
    const formats = engine.world.query(ModelInstance).map((node) => node.get(ModelInstance)?.model?.format);
    const isAbsurd =
      !frame.units &&
      formats.length > 0 &&
      placedLands(engine.world).length === 0 &&
      Math.max(...sides) >= (formats.every((format) => format === 'stl') ? ABSURD.stl : ABSURD.other);
    const flags = Object.entries(frame).flatMap(([flag, value]) => (value ? `--${flag} ${value}` : []));
    const advice = flags.length > 0 ? ['Next time, give ', element('code', {}, flags.join(' ')), '.'] : [];
    const choice = (label: string, isOn: boolean, change: Frame): HTMLElement =>
      button({ class: 'text', 'aria-pressed': String(isOn) }, () => this.#reopen({ ...frame, ...change }), label);
    const close = (): void => {
      this.root.hidden = true;
      this.#onClose();
    };
    const units = (['mm', 'cm', 'in', 'ft', 'm'] as const).map((unit) =>
      choice(unit, frame.units === unit, { units: frame.units === unit ? undefined : unit }),
    );
    const ups = (['y', 'z'] as const).map((up) =>
      choice(`${up.toUpperCase()} up`, frame.up === up, { up: frame.up === up ? undefined : up }),
    );
    this.root.replaceChildren(
      element(
        'p',
        { role: 'status' },
        `It measures ${lengths(...sides)}. `,
        ...(isAbsurd ? ['Is the file in another unit?'] : advice),
      ),
      button({ 'aria-label': 'Close' }, close, icon('close')),
      element('div', { class: 'choices' }, ...units, element('hr'), ...ups),
    );
    this.root.hidden = !isAbsurd && !isChoosing;
  }
}
