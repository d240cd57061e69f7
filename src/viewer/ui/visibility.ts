import type { Graphics } from '../../render/index.ts';
import { LEVEL_COLORS } from '../../render/shading/staging.ts';
import { element } from '../../widgets/dom.ts';

interface Switch {
  input: HTMLInputElement;
  read(graphics: Graphics): boolean;
  write(graphics: Graphics, on: boolean): void;
  /** Whether it stays as the user left it when another scene opens. */
  kept: boolean;
}

/** The panel that turns culling, levels and the governor on and off, and shows what they do. */
export class VisibilitySwitches {
  readonly #content: Node[];
  readonly #switches: Switch[] = [];
  #graphics: Graphics | undefined;

  constructor() {
    const setting = (label: string, key: 'occlusion' | 'lod'): HTMLElement =>
      this.#add(
        label,
        (graphics) => !!graphics[key],
        (graphics, on) => Object.assign(graphics, { [key]: on }),
      );
    const view = (label: string, key: 'frozen' | 'occlusion' | 'bounds' | 'levels'): HTMLElement =>
      this.#add(
        label,
        ({ debug }) => debug[key],
        ({ debug }, on) => Object.assign(debug, { [key]: on }),
        key !== 'frozen',
      );
    const swatches = LEVEL_COLORS.map((color, level) => {
      const swatch = element('span', {}, level === 0 ? 'full' : String(level));
      swatch.style.background = color;
      return swatch;
    });
    this.#content = [
      element('h3', {}, 'Speed'),
      setting('Occlusion culling', 'occlusion'),
      setting('Levels of detail', 'lod'),
      this.#add(
        'Hold the frame rate',
        ({ governor }) => governor.enabled,
        ({ governor }, enabled) => Object.assign(governor, { enabled }),
      ),
      element('h3', {}, 'Show'),
      view('Freeze the culling camera', 'frozen'),
      view('Occlusion buffer', 'occlusion'),
      view('Bounds', 'bounds'),
      view('Colour by level', 'levels'),
      element('div', { class: 'legend', 'aria-hidden': 'true' }, ...swatches),
    ];
  }

  #add(label: string, read: Switch['read'], write: Switch['write'], lasting = true): HTMLElement {
    const input = element('input', { type: 'checkbox' });
    const made = { input, read, write, kept: false };
    input.addEventListener('change', () => {
      made.kept = lasting;
      if (this.#graphics) write(this.#graphics, input.checked);
    });
    this.#switches.push(made);
    return element('label', {}, input, label);
  }

  attach(graphics: Graphics): void {
    this.#graphics = graphics;
    for (const { input, write, kept } of this.#switches) if (kept) write(graphics, input.checked);
  }

  /** The content, as the switches stand now. A script may have changed them. */
  show(): Node[] {
    for (const { input, read } of this.#switches) input.checked = !!this.#graphics && read(this.#graphics);
    return this.#content;
  }
}
