import { checkNumbers, field, invalid } from '../core/fields.ts';
import { checkOptions } from '../picking/scope.ts';
import type { Observer } from '../scene/observer.ts';
import type { View } from '../scene/view.ts';
import { isCurved } from './curved.ts';
import { checkShowable } from './layout/stereo.ts';
import type { DisplayLayout, DisplayWindow } from './layout/types.ts';
import { panesOf } from './panes.ts';
import type { Display, ShowOptions } from './service.ts';
import { type HeadPose, headInWorld, type Vantage, vantageOf } from './vantage.ts';
import { eyeAt, sightlineOf, viewFrom } from './views.ts';

/** What one call of `show` chose. */
export interface Shown {
  readonly layout: DisplayLayout;
  readonly windows: readonly DisplayWindow[];
  readonly arrange: 'row' | 'room';
}

const arrangements = field.choice('row', 'room');

/** The service `Display`. It needs no renderer, so rays through its pixels work in Node too. */
export class Showing implements Display {
  testPattern = false;
  vantage: Vantage | null = null;
  shown: Shown | null = null;
  /** Hears of each `show`. */
  onShow: (() => void) | null = null;
  readonly #observer: Observer;
  #head: HeadPose | null = null;

  constructor(observer: Observer) {
    this.#observer = observer;
  }

  get layout(): DisplayLayout | null {
    return this.shown?.layout ?? null;
  }

  get head(): HeadPose | null {
    return this.#head;
  }
  set head(head: HeadPose | null) {
    if (head) checkNumbers(head.position, 3, 'head.position');
    if (head) checkNumbers(head.rotation, 4, 'head.rotation');
    this.#head = head && { position: [...head.position], rotation: [...head.rotation] };
  }

  /** Null while there is no layout or no camera. */
  get present(): Vantage | null {
    return this.shown && (this.vantage ?? vantageOf(this.#observer, this.shown.layout.head, this.#head));
  }

  show(layout: DisplayLayout | null, options: ShowOptions = {}): void {
    checkOptions('show options', options, ['windows', 'arrange']);
    this.shown = layout && choose(layout, options);
    this.#observer.display = layout && {
      views: (aspect) => this.#flatViews(aspect),
      head: () => this.present && headInWorld(this.present),
    };
    this.#observer.version++;
    this.onShow?.();
  }

  /** For finding what is at a pixel. */
  #flatViews(aspect: number): View[] {
    const { shown, present } = this;
    if (!shown || !present || shown.arrange === 'room') return [];
    return panesOf(shown.windows, [aspect, 1]).flatMap(({ screen, eyes, box }) => {
      if (isCurved(screen.projection)) return [];
      const eye = eyeAt(shown.layout, screen, present.head, eyes.length > 1 ? 'centre' : eyes[0]);
      return viewFrom(sightlineOf(screen.projection, eye), present, box);
    });
  }
}

function choose(layout: DisplayLayout, { windows: wanted, arrange = 'row' }: ShowOptions): Shown {
  if (!layout.windows?.every?.(({ screens }) => screens?.every(({ correction }) => correction)))
    throw invalid('layout', 'what displayLayout or loadDisplay returns', layout);
  const names = layout.windows.map(({ name }) => name);
  if (wanted && !(Array.isArray(wanted) && wanted.length > 0 && wanted.every((name) => names.includes(name))))
    throw invalid('windows', `some of ${names.map((name) => `"${name}"`).join(', ')}`, wanted);
  const windows = layout.windows.filter(({ name }) => wanted?.includes(name) ?? true);
  checkShowable(windows);
  // Only walls have a place in the room.
  const stands = windows.every(({ screens }) => screens.every(({ projection }) => projection.type === 'plane'));
  return { layout, windows, arrange: arrangements.parse(arrange, 'arrange') === 'room' && stands ? 'room' : 'row' };
}
