import {
  Animator,
  type Clip,
  clipsOf,
  ModelInstance,
  type Node,
  type Playback,
  play,
  playing,
  stop,
  type World,
} from '../../index.ts';
import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import { animatedModels } from '../stage/clips.ts';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
/** Seconds in which a chosen clip takes over from the one before. */
const FADE = 0.2;

/** Lists a scene's clips, and plays, pauses and scrubs them. A clip plays on every copy of its model. */
export class Timeline {
  readonly #toggle = button({}, () => this.toggle());
  readonly #clips = element('select', { 'aria-label': 'Clip' });
  readonly #slider = element('input', { type: 'range', min: '0', step: 'any', 'aria-label': 'Time' });
  readonly #time = element('span', { class: 'time' });
  readonly #speed = element(
    'select',
    { 'aria-label': 'Playing speed' },
    ...SPEEDS.map((speed) => element('option', { value: String(speed) }, `${speed}×`)),
  );
  readonly #loop = button({ 'aria-label': 'Loop', 'data-tip': 'Loop' }, () => this.#toggleLoop(), icon('loop'));
  readonly root = element(
    'section',
    { class: 'timeline surface', 'aria-label': 'Timeline', hidden: '' },
    this.#toggle,
    this.#clips,
    element('div', { class: 'scrubber' }, this.#slider, this.#time),
    this.#speed,
    this.#loop,
  );
  #world: World | undefined;
  /** In the order of the list, after its first entry, which is no clip. */
  #listed: Clip[] = [];
  #roots: Node[] = [];
  #followed: Playback | undefined;
  #looping = true;
  #shown = '';

  constructor() {
    this.#clips.addEventListener('change', () => this.#play(this.#listed[this.#clips.selectedIndex - 1]));
    this.#speed.addEventListener('change', () => {
      for (const playback of this.#all) playback.speed = Number(this.#speed.value);
    });
    this.#slider.addEventListener('input', () => {
      const time = this.#slider.valueAsNumber;
      for (const playback of this.#all) playback.paused = true;
      // The slider rounds its maximum, and a looping clip that is past its end shows its start.
      for (const playback of this.#chosen) playback.time = Math.min(time, playback.clip.duration);
    });
  }

  get offered(): boolean {
    return this.#world !== undefined && animatedModels(this.#world).length > 0;
  }

  attach(world: World, shown: boolean): void {
    this.#world = world;
    this.#followed = undefined;
    this.#looping = true;
    this.#speed.value = '1';
    this.show(shown);
  }

  /** The list is read afresh each time, since a script may have loaded more. */
  show(shown: boolean): void {
    this.#roots = this.#world ? animatedModels(this.#world) : [];
    const models = [...new Set(this.#roots.flatMap((root) => root.get(ModelInstance)?.model ?? []))];
    const options = (clips: readonly Clip[]): HTMLElement[] => clips.map(({ name }) => element('option', {}, name));
    const groups = models.flatMap(({ name, animations }) =>
      models.length > 1
        ? element('optgroup', { label: name.replace(/.*[/\\]/, '') }, ...options(animations))
        : options(animations),
    );
    this.#listed = models.flatMap(({ animations }) => animations);
    this.#clips.replaceChildren(element('option', {}, 'No clip'), ...groups);
    this.root.hidden = !shown || models.length === 0;
    this.#shown = '';
    this.follow();
  }

  get #all(): Playback[] {
    return this.#roots.flatMap(playing);
  }

  get #chosen(): Playback[] {
    return this.#all.filter(({ clip }) => clip === this.#followed?.clip);
  }

  #play(clip: Clip | undefined): void {
    const paused = this.#followed?.active === true && this.#followed.paused;
    const options = { loop: this.#looping, speed: Number(this.#speed.value), time: 0, paused, fade: paused ? 0 : FADE };
    for (const root of this.#roots.filter(({ alive }) => alive)) {
      if (!clip) stop(root);
      else if (clipsOf(root).includes(clip)) this.#followed = play(root, clip, options);
    }
  }

  /** Plays or pauses everything. A clip that has ended starts again. */
  toggle(): void {
    const followed = this.#find();
    if (!followed) {
      this.#play(this.#listed[0]);
      return;
    }
    const atEnd = !followed.loop && followed.time >= followed.clip.duration;
    const paused = !followed.paused && !atEnd;
    for (const playback of atEnd ? this.#chosen : []) playback.time = 0;
    for (const playback of this.#all) playback.paused = paused;
  }

  #toggleLoop(): void {
    this.#looping = !(this.#find()?.loop ?? this.#looping);
    for (const playback of this.#chosen) playback.loop = this.#looping;
  }

  #find(): Playback | undefined {
    if (!this.#followed?.active) {
      const root = this.#roots.find((node) => node.alive && node.has(Animator));
      this.#followed = root && playing(root).find(({ clip }) => this.#listed.includes(clip));
    }
    return this.#followed;
  }

  /** Runs each frame, so it touches the page only on a change. */
  follow(): void {
    if (this.root.hidden) return;
    const followed = this.#find();
    const { time = 0, loop = this.#looping, clip } = followed ?? {};
    const running = followed !== undefined && !followed.paused && !followed.ended;
    const chosen = clip ? this.#listed.indexOf(clip) + 1 : 0;
    const text = `${time.toFixed(2)} / ${(clip?.duration ?? 0).toFixed(2)} s`;
    const state = `${running} ${loop} ${chosen}`;
    if (state !== this.#shown) {
      this.#shown = state;
      const label = running ? 'Pause' : 'Play';
      this.#toggle.setAttribute('aria-label', label);
      this.#toggle.dataset.tip = `${label}  (Space)`;
      this.#toggle.replaceChildren(icon(running ? 'pause' : 'play'));
      this.#loop.setAttribute('aria-pressed', String(loop));
      this.#clips.selectedIndex = chosen;
      Object.assign(this.#slider, { max: String(clip?.duration ?? 1), disabled: !clip, valueAsNumber: time });
    }
    if (text === this.#time.textContent) return;
    this.#time.textContent = text;
    this.#slider.valueAsNumber = time;
    this.#slider.setAttribute('aria-valuetext', text);
  }
}
