import type { Node } from '../../index.ts';
import { Slide } from '../../present/components.ts';
import { Slides, slidesOf } from '../../present/slides.ts';
import { button, element } from '../../widgets/dom.ts';
import { type IconName, icon } from '../../widgets/icons.ts';
import { isTaken } from '../controls/dom-input.ts';
import type { Session } from '../session.ts';
import { addMissingPlugins } from '../stage/plugins.ts';
import { glideSeconds } from '../viewpoints.ts';
import type { Tool } from './toolbar.ts';

/** A presenter's clicker sends the page keys. */
const STEPS: Record<string, number | undefined> = { ArrowRight: 1, PageDown: 1, ' ': 1, ArrowLeft: -1, PageUp: -1 };

/** Steps through a scene's slides. It shows while one of them does. */
export class SlideBar {
  readonly root: HTMLElement;
  readonly tool: Tool = {
    icon: 'slides',
    label: 'Slides',
    key: 'L',
    offered: () => this.#isOffered,
    pressed: () => !this.root.hidden,
    run: () => (this.root.hidden ? void this.start() : this.#end()),
  };
  readonly #place = element('output');
  readonly #steps: HTMLButtonElement[];
  readonly #auto: HTMLButtonElement;
  #session: Session | undefined;
  #shown: Node | null = null;
  #isOffered = false;
  /** By the world's clock. Null while the user turns the slides. */
  #due: number | null = null;

  constructor() {
    const tool = (face: IconName, label: string, run: () => void) =>
      button({ 'aria-label': label, 'data-tip': label }, run, icon(face));
    this.#steps = [tool('left', 'Previous slide', () => this.#go(-1)), tool('right', 'Next slide', () => this.#go(1))];
    this.#auto = tool('loop', 'Play by themselves', () => this.#schedule(this.#due === null));
    const parts = [
      this.#steps[0],
      this.#place,
      this.#steps[1],
      element('hr'),
      this.#auto,
      tool('close', 'End the slides', () => this.#end()),
    ];
    this.root = element(
      'div',
      { class: 'bar surface slide-bar', role: 'group', 'aria-label': 'Slides', hidden: '' },
      ...parts,
    );
    document.addEventListener('keydown', (event) => {
      const step = STEPS[event.key];
      if (this.root.hidden || isTaken(event) || event.shiftKey || (!step && event.key !== 'Escape')) return;
      event.preventDefault();
      if (step) this.#go(step);
      else this.#end();
    });
  }

  get #slides(): Slides | undefined {
    return this.#session?.engine.extensions(Slides).at(-1);
  }

  async start(): Promise<void> {
    const session = this.#session;
    if (!session) return;
    await Promise.all([addMissingPlugins(session.engine), session.viewpoints.prepare()]);
    this.#show(slidesOf(session.engine.world)[0]);
  }

  #show(slide: Node | undefined): void {
    if (!slide) return;
    this.#slides?.show(slide, { camera: false });
    this.#session?.glideTo(slide);
  }

  #go(step: number): void {
    const slides = this.#session ? slidesOf(this.#session.engine.world) : [];
    const at = slides.indexOf(this.#slides?.current as Node) + step;
    this.#show(this.#due === null ? slides[at] : slides.at(at % slides.length));
    this.#schedule(this.#due !== null);
  }

  #schedule(on: boolean): void {
    const seconds = this.#slides?.current?.get(Slide)?.seconds ?? 0;
    this.#due = on ? (this.#session?.engine.clock.time ?? 0) + glideSeconds() + seconds : null;
    this.#auto.ariaPressed = String(on);
  }

  #end(): void {
    this.#slides?.show(null);
    this.#session?.takeControl();
  }

  /** At each frame. Returns whether its tool has changed. */
  follow(session: Session): boolean {
    this.#session = session;
    const slide = this.#slides?.current ?? null;
    if (this.#due !== null && session.engine.clock.time >= this.#due) this.#go(1);
    const wasOffered = this.#isOffered;
    this.#isOffered = !!session.engine.world.store.components.get(Slide)?.size;
    if (slide === this.#shown) return this.#isOffered !== wasOffered;
    const slides = slidesOf(session.engine.world);
    this.#shown = slide;
    this.#place.textContent = `${slides.indexOf(slide as Node) + 1} of ${slides.length}`;
    this.#steps[0].disabled = slide === slides[0];
    this.#steps[1].disabled = slide === slides.at(-1);
    this.root.hidden = !slide;
    if (!slide) this.#schedule(false);
    return true;
  }
}
