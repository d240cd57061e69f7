import type { Mark } from '../../replay/marks.ts';
import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import type { Session } from '../session.ts';
import { clockText } from './clock-text.ts';
import { EyesChoice } from './eyes-choice.ts';
import type { Transport } from './transport.ts';

const SPEEDS = [-16, -4, -1, -0.25, 0.1, 0.25, 0.5, 1, 2, 4, 16, 64];
/** A run of fewer seconds is timed in tenths. */
const SHORT = 60;
const MOST_LISTED = 500;
/** Marks that would share one of so many places along the bar share a tick. */
const TICKS = 200;
/** Milliseconds for which the slider keeps what the user gave it, while a room's answer is on its way. */
const HOLD = 400;
/** In seconds. A step back passes over a mark that is nearer than this, as it has only just been played. */
const JUST_PLAYED = 0.5;

const speedText = (speed: number): string => (speed < 0 ? `${-speed}× back` : `${speed}×`);

/** Plays, pauses and scrubs a replay, and chooses whose eyes to see it through. */
export class ReplayBar {
  readonly root: HTMLElement;
  readonly #transport: Transport;
  readonly #eyes: EyesChoice;
  readonly #toggle = button({}, () => this.toggle());
  readonly #slider = element('input', { type: 'range', min: '0', step: 'any', 'aria-label': 'Time' });
  readonly #ticks = element('div', { class: 'ticks', 'aria-hidden': 'true' });
  readonly #time = element('span', { class: 'time' });
  readonly #speed = element('select', { 'aria-label': 'Playing speed' });
  readonly #marks = element('select', { 'aria-label': 'Go to an event' });
  readonly #caption = element('span', { class: 'caption' });
  readonly #follows = element('span', { class: 'follows' }, 'The host’s replay');
  readonly #leave = button({ class: 'text' }, () => this.#transport.leave?.(), 'Back to live');
  #listed: readonly Mark[] | undefined;
  #shown = { state: '', time: Number.NaN };
  #heldUntil = 0;

  constructor(session: Session, transport: Transport) {
    this.#transport = transport;
    this.#eyes = new EyesChoice(session);
    const track = element('div', { class: 'track' }, this.#ticks, this.#slider);
    this.root = element(
      'section',
      { class: 'timeline replay surface', 'aria-label': 'Replay' },
      element(
        'div',
        { class: 'replay-row' },
        this.#toggle,
        element('div', { class: 'scrubber' }, track, this.#time),
        this.#speed,
      ),
      element('div', { class: 'replay-row' }, this.#follows, this.#caption, this.#marks, this.#eyes.root, this.#leave),
    );
    this.#slider.addEventListener('input', () => this.#seek(this.#slider.valueAsNumber));
    this.#slider.addEventListener('keydown', (event) => this.#hearKey(event));
    this.#speed.addEventListener('change', () => transport.set({ speed: Number(this.#speed.value) }));
    this.#marks.addEventListener('change', () => {
      const mark = transport.marks[this.#marks.selectedIndex - 1];
      if (mark) this.#seek(mark.time);
    });
    this.#marks.addEventListener('blur', () => (this.#marks.selectedIndex = 0));
  }

  toggle(): void {
    if (this.#transport.drives) this.#transport.set({ paused: !this.#transport.paused });
  }

  /** Goes to the next mark, or with -1 the one before. */
  skip(direction: 1 | -1): void {
    const { marks, time, duration, paused, drives } = this.#transport;
    const mark =
      direction > 0
        ? marks.find((one) => one.time > time + 1e-3)
        : marks.findLast((one) => one.time < time - (paused ? 1e-3 : JUST_PLAYED));
    if (drives) this.#seek(mark?.time ?? (direction > 0 ? duration : 0));
  }

  #seek(wanted: number): void {
    const time = Math.min(Math.max(wanted, 0), this.#transport.duration);
    this.#slider.valueAsNumber = time;
    this.#heldUntil = performance.now() + HOLD;
    this.#transport.set({ time });
  }

  /** A slider's own step would be a hundredth of the run, whatever its length. */
  #hearKey(event: KeyboardEvent): void {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    this.#seek(this.#slider.valueAsNumber + direction * (event.shiftKey ? 10 : 1));
  }

  #listMarks({ marks, duration }: Transport): void {
    const options = marks.slice(0, MOST_LISTED).map(({ time, label }) => `${clockText(time)}  ${label}`);
    const places = new Set(marks.map(({ time }) => Math.round((time / (duration || 1)) * TICKS)));
    this.#listed = marks;
    this.#marks.replaceChildren(...['Go to…', ...options].map((text) => element('option', {}, text)));
    this.#ticks.replaceChildren(
      ...[...places].map((place) => {
        const tick = element('i', { class: 'replay-tick' });
        tick.style.left = `${(100 * place) / TICKS}%`;
        return tick;
      }),
    );
  }

  #showState({ paused, speed, duration, drives, leave, marks }: Transport): void {
    const label = paused ? 'Play' : 'Pause';
    const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
    this.#toggle.setAttribute('aria-label', label);
    this.#toggle.dataset.tip = drives ? `${label}  (Space)` : 'The host runs the replay';
    this.#toggle.replaceChildren(icon(paused ? 'play' : 'pause'));
    if (speeds.length !== this.#speed.length || !SPEEDS.includes(speed))
      this.#speed.replaceChildren(...speeds.map((one) => element('option', { value: String(one) }, speedText(one))));
    this.#speed.value = String(speed);
    this.#slider.max = String(duration);
    this.#leave.hidden = !leave;
    this.#follows.hidden = drives;
    this.#speed.classList.toggle('fixed', !drives);
    this.#marks.hidden = !drives || marks.length === 0;
    for (const control of [this.#toggle, this.#slider, this.#speed]) control.disabled = !drives;
  }

  /** Runs each frame, so it touches the page only on a change. */
  follow(): void {
    const transport = this.#transport;
    const { time, duration, paused, speed, drives, marks } = transport;
    const state = `${paused} ${speed} ${duration} ${drives} ${marks.length}`;
    const isHeld = performance.now() < this.#heldUntil;
    this.#eyes.follow();
    if (marks !== this.#listed) this.#listMarks(transport);
    if (state !== this.#shown.state) this.#showState(transport);
    else if (time === this.#shown.time) return;
    this.#shown = { state, time: isHeld ? Number.NaN : time };
    if (!isHeld) this.#slider.valueAsNumber = time;
    const latest = marks.findLast((mark) => mark.time <= time + 1e-6);
    const caption = latest ? `${clockText(latest.time)}  ${latest.label}` : drives ? 'Replay' : '';
    const text =
      duration < SHORT
        ? `${time.toFixed(1)} / ${duration.toFixed(1)} s`
        : `${clockText(time)} / ${clockText(duration)}`;
    if (caption !== this.#caption.textContent) this.#caption.textContent = caption;
    if (text === this.#time.textContent) return;
    this.#time.textContent = text;
    this.#slider.setAttribute('aria-valuetext', text);
  }

  /** The replay is over, and the engine goes on. */
  end(): void {
    this.#eyes.release();
    this.root.remove();
  }
}
