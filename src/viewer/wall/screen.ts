import { element } from '../../widgets/dom.ts';

/** What a wall's page shows. A browser presents a canvas as soon as it is drawn, so a wall draws on an unseen one. */
export class Screen {
  readonly canvas = element('canvas', { tabindex: '0', 'aria-label': 'The scene' });
  readonly root = element('main');
  readonly #front: ImageBitmapRenderingContext | null;
  readonly #stamp = element('output', { class: 'stamp' });
  readonly #problem = element('output', { class: 'problem' });
  readonly #notice = element('span');
  #held: { picture: ImageBitmap | null; stamp: string } | null = null;

  /** A preview, which waits for nobody, does not hold its pictures back. */
  constructor(title: string, holdsBack: boolean) {
    const front = holdsBack ? element('canvas', { 'aria-hidden': 'true' }) : null;
    this.#front = front?.getContext('bitmaprenderer', { alpha: false }) ?? null;
    this.root.append(...(front ? [front] : []), this.canvas, this.#stamp, this.#problem);
    document.body.append(
      this.root,
      element('div', { class: 'notice', role: 'status' }, element('strong', {}, title), this.#notice),
    );
  }

  /** Lays an element over the canvas, to take the mouse and fingers in its place. */
  cover(): HTMLElement {
    const cover = element('canvas', { width: '1', height: '1', 'aria-hidden': 'true' });
    this.canvas.after(cover);
    return cover;
  }

  /** In place of the picture, until the next one is shown. */
  say(state: 'waiting' | 'loading' | 'failed', text: string): void {
    document.body.dataset.state = state;
    this.#notice.textContent = text;
  }

  /** Over the picture. */
  warn(text: string): void {
    this.#problem.textContent = text;
  }

  /** Keeps what has just been drawn. Call it in the same task. */
  async hold(stamp: string): Promise<void> {
    const picture = this.#front && (await createImageBitmap(this.canvas));
    this.#held?.picture?.close();
    this.#held = { picture, stamp };
  }

  show(): void {
    const held = this.#held;
    this.#held = null;
    if (!held) return;
    this.#front?.transferFromImageBitmap(held.picture);
    if (this.#stamp.textContent !== held.stamp) this.#stamp.textContent = held.stamp;
    if (document.body.dataset.state !== 'ready') document.body.dataset.state = 'ready';
  }
}
