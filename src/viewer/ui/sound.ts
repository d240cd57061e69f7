import { Sounds } from '../../audio/service.ts';
import type { Engine } from '../../index.ts';
import { element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import type { Tool, Toolbar } from './toolbar.ts';

/** A context that needs no gesture also waits for a moment, while its device opens. */
const PATIENCE_MS = 400;

/** The mute button, and the notice that sound waits for a gesture. Muting lasts from scene to scene. */
export class SoundControls {
  readonly notice = element(
    'div',
    { class: 'sound-notice surface', role: 'status', hidden: '' },
    icon('sound'),
    `${matchMedia('(pointer: coarse)').matches ? 'Tap' : 'Click or press a key'} to turn on sound`,
  );
  readonly tool: Tool = {
    icon: 'sound',
    label: 'Mute',
    key: 'M',
    offered: () => this.#offered,
    pressed: () => this.#muted,
    run: () => {
      this.#muted = !this.#muted;
      if (this.#sounds) this.#sounds.muted = this.#muted;
    },
  };
  #sounds: Sounds | undefined;
  #muted = false;
  #offered = false;
  #shown = '';
  #waitingSince = Infinity;

  /** Runs each frame, so it touches the page only on a change. */
  follow(engine: Engine, toolbar: Toolbar): void {
    const sounds = engine.extensions(Sounds).at(-1);
    const state = sounds?.state;
    // A script may mute too, so only a new scene is told.
    if (sounds && sounds !== this.#sounds) sounds.muted ||= this.#muted;
    this.#sounds = sounds;
    this.#muted = sounds?.muted ?? this.#muted;
    this.#waitingSince = state === 'waiting' ? Math.min(this.#waitingSince, performance.now()) : Infinity;
    const hidden = this.#muted || performance.now() - this.#waitingSince < PATIENCE_MS;
    if (this.notice.hidden !== hidden) this.notice.hidden = hidden;
    this.#offered = state === 'waiting' || state === 'running';
    const shown = `${this.#offered} ${this.#muted}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    toolbar.buttonOf(this.tool).replaceChildren(icon(this.#muted ? 'mute' : 'sound'));
    toolbar.refresh();
  }
}
