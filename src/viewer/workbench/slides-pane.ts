import type { Editor } from '../../edit/editor.ts';
import { freeName, homeOf, namesBelow, reparent } from '../../edit/nodes.ts';
import type { Engine, Node } from '../../index.ts';
import { Slide } from '../../present/components.ts';
import { changesFor, slideState, slidesOf } from '../../present/slides.ts';
import { attempt } from '../../widgets/actions.ts';
import { button, element } from '../../widgets/dom.ts';
import { type IconName, icon } from '../../widgets/icons.ts';
import { Binding, bindText, type Control } from '../../widgets/inspector/binding.ts';
import { setText, titleOf, titleOfAll } from '../../widgets/words.ts';
import type { Session } from '../session.ts';
import { captureView } from './views.ts';

const [THUMB_WIDTH, THUMB_HEIGHT] = [336, 168];

/** The saved views, as a row of cards. */
export class SlidesPane {
  readonly root: HTMLElement;
  readonly #session: Session;
  readonly #editor: Editor<Engine>;
  readonly #list = element('ol', { 'aria-label': 'Slides' });
  readonly #present: HTMLButtonElement;
  readonly #empty = element(
    'p',
    { class: 'empty' },
    'A slide keeps this view, with what is hidden, cut open or exploded.',
  );
  readonly #cards = new WeakMap<Node, Control & { thumb: HTMLCanvasElement }>();
  #slides: Node[] = [];

  constructor(session: Session, editor: Editor<Engine>, present: () => void) {
    this.#session = session;
    this.#editor = editor;
    this.#present = button({ class: 'text' }, present, icon('play'), 'Present');
    const add = button({ class: 'text' }, () => attempt(this.root, () => this.add()), icon('add'), 'New slide');
    this.root = element(
      'div',
      { class: 'slides' },
      element('div', { class: 'side' }, add, this.#present),
      this.#list,
      this.#empty,
    );
  }

  add(): Promise<void> {
    const { world } = this.#editor;
    const slide = this.#editor.edit('Add a slide', () => {
      const last = slidesOf(world).at(-1);
      const parent = last ? last.parent : world.spawn({ name: 'Slides', parent: homeOf(world) });
      const name = freeName(`Slide ${slidesOf(world).length + 1}`, namesBelow(world, parent));
      return this.#capture(world.spawn({ name, parent }));
    });
    this.refresh();
    this.#list.lastElementChild?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    return this.#picture(slide);
  }

  #capture(slide: Node): Node {
    return captureView(this.#session, slide).set(Slide, slideState(slide.world));
  }

  /** The world itself is set as the slide has it, so that what is then changed and captured is what one sees. */
  #visit(slide: Node): Promise<void> {
    const session = this.#session;
    const changes = changesFor(slide);
    if (changes.length > 0) this.#editor.edit(`Go to ${titleOfAll([slide])}`, () => changes.map((change) => change()));
    session.lookThrough(slide);
    session.takeControl();
    return this.#picture(slide);
  }

  async #picture(slide: Node): Promise<void> {
    const thumb = this.#cards.get(slide)?.thumb;
    const image = await createImageBitmap(await this.#session.graphics.screenshot());
    const scale = Math.max(THUMB_WIDTH / image.width, THUMB_HEIGHT / image.height);
    const [width, height] = [image.width * scale, image.height * scale];
    thumb?.getContext('2d')?.drawImage(image, (THUMB_WIDTH - width) / 2, (THUMB_HEIGHT - height) / 2, width, height);
    image.close();
  }

  #card(slide: Node): Control & { thumb: HTMLCanvasElement } {
    const editor = this.#editor;
    const thumb = element('canvas', { width: String(THUMB_WIDTH), height: String(THUMB_HEIGHT) });
    const name = element('span');
    const go = button(
      { class: 'thumb', title: 'Go to this view' },
      () => attempt(this.root, () => this.#visit(slide)),
      icon('slides'),
      thumb,
      name,
    );
    const tool = (face: IconName, label: string, run: () => unknown): HTMLButtonElement =>
      button({ 'aria-label': label, title: label }, () => attempt(this.root, run), icon(face));
    const step = (verb: string, change: () => unknown): unknown =>
      editor.edit(`${verb} ${titleOfAll([slide])}`, change);
    const move = (by: number) => (): void => {
      const at = this.#slides.indexOf(slide);
      step('Move', () => reparent([slide], this.#slides[at + Math.sign(by)].parent, this.#slides[at + by]));
    };
    const [earlier, later] = [tool('left', 'Move earlier', move(-1)), tool('right', 'Move later', move(2))];
    const update = tool('screenshot', 'Replace with the present view', () =>
      this.#picture(step('Update', () => this.#capture(slide)) as Node),
    );
    const caption = element('input', { placeholder: 'Caption', 'aria-label': 'Caption' });
    const read = (): string => (slide.alive && slide.get(Slide)?.caption) || '';
    const binding = new Binding(editor, 'Caption', {
      read,
      write: (change) => slide.set(Slide, { caption: change(read()) as string }),
    });
    const showCaption = bindText(caption, binding, String, String);
    const tools = element(
      'div',
      {},
      earlier,
      later,
      update,
      tool('bin', 'Delete', () => step('Delete', () => slide.destroy())),
    );
    const root = element('li', {}, go, caption, binding.problem, tools);
    const refresh = (): void => {
      setText(name, titleOf(slide));
      showCaption();
      earlier.disabled = slide === this.#slides[0];
      later.disabled = slide === this.#slides.at(-1);
    };
    return { root, thumb, refresh };
  }

  refresh(): void {
    const slides = slidesOf(this.#editor.world);
    this.#slides = slides;
    const cards = slides.map((slide) => {
      if (!this.#cards.has(slide)) this.#cards.set(slide, this.#card(slide));
      return this.#cards.get(slide) as Control;
    });
    if (cards.length !== this.#list.children.length || cards.some(({ root }, at) => root !== this.#list.children[at])) {
      const focused = this.#list.querySelector<HTMLElement>(':focus');
      this.#list.replaceChildren(...cards.map(({ root }) => root));
      (focused && !focused.isConnected ? this.root.querySelector('button') : focused)?.focus();
    }
    for (const card of cards) card.refresh();
    this.#present.disabled = this.#list.hidden = slides.length === 0;
    this.#empty.hidden = slides.length > 0;
  }
}
