import type { desktopStereo } from '../../display/layout/presets.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { Display } from '../../display/service.ts';
import { Camera } from '../../index.ts';
import { scaleOf } from '../../scene/placement.ts';
import { element } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';
import { addDisplay } from './display.ts';

const MODES = {
  none: 'Off',
  'side-by-side': 'Side by side',
  'top-bottom': 'Top and bottom',
  interleaved: 'Interleaved rows',
  anaglyph: 'Red and cyan glasses',
} as const;
type Mode = keyof typeof MODES;

/** Metres from a walker of scale 1 to what lies in the glass. */
const WALKING_FOCUS = 2.5;
/** The focus is moved when it is out by more than this share. */
const SLACK = 0.02;

/** The panel that shows the picture in stereo. Its choice stays from scene to scene. */
export class StereoChoice {
  readonly content: Node[];
  #mode: Mode = 'none';
  readonly #swap = element('input', { type: 'checkbox' });
  #session: Session | undefined;
  #preset: typeof desktopStereo | undefined;
  #shown: { key: string; focus: number; layout: DisplayLayout } | null = null;
  readonly #fail: (error: unknown) => void;

  constructor(fail: (error: unknown) => void) {
    this.#fail = fail;
    const choices = Object.entries(MODES).map(([mode, label]) => {
      const input = element('input', { type: 'radio', name: 'stereo', ...(mode === this.#mode && { checked: '' }) });
      input.addEventListener('change', () => {
        this.#mode = mode as Mode;
        this.#load();
      });
      return element('label', {}, input, label);
    });
    this.content = [
      element('div', { role: 'radiogroup', 'aria-label': 'Stereo' }, ...choices),
      element('label', {}, this.#swap, 'Swap the eyes'),
    ];
  }

  attach(session: Session): void {
    this.#session = session;
    this.#shown = null;
    this.#load();
  }

  #load(): void {
    if (!this.#session || this.#mode === 'none') return;
    Promise.all([import('../../display/layout/presets.ts'), addDisplay(this.#session.engine)]).then(([presets]) => {
      this.#preset = presets.desktopStereo;
    }, this.#fail);
  }

  /** At each frame: the plane of the glass follows the window, the lens and what is being looked at. */
  follow(): void {
    const [session, mode] = [this.#session, this.#mode];
    const display = session?.engine.extensions(Display).at(-1);
    if (!session || !display || !this.#preset) return;
    const { engine, canvas, stage, play } = session;
    const lens = engine.observer.camera?.drawn(Camera);
    if (mode === 'none' || !lens || session.headset?.mode) {
      if (this.#shown && display.layout === this.#shown.layout) display.show(null);
      this.#shown = null;
      return;
    }
    const aspect = (canvas.clientWidth || 1) / (canvas.clientHeight || 1);
    const focus = play.body ? WALKING_FOCUS * scaleOf(play.body) : stage.pose.focus;
    const options = { mode, swapEyes: this.#swap.checked, aspect, fov: lens.fov };
    const key = JSON.stringify(options);
    if (key === this.#shown?.key && Math.abs(focus / this.#shown.focus - 1) < SLACK) return;
    this.#shown = { key, focus, layout: this.#preset({ ...options, focus }) };
    display.show(this.#shown.layout);
  }
}
