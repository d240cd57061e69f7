import { Sounds } from '../../audio/service.ts';
import { MOVIE_FORMATS, type MovieFormat } from '../../movie/formats.ts';
import { type LiveRecording, recordLive } from '../../movie/live.ts';
import { recorderType } from '../../movie/recorder-types.ts';
import { button, download, element } from '../../widgets/dom.ts';
import { runSection } from '../replay/run-section.ts';
import type { Session } from '../session.ts';
import type { Panels } from '../ui/panels.ts';
import type { Tool } from '../ui/toolbar.ts';

interface Surroundings {
  panels: Panels;
  refresh(): void;
  fail(title: string, error: unknown): void;
}

const NAMES: Readonly<Record<MovieFormat, string>> = { webm: 'WebM', mp4: 'MP4' };

function clockFace(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}

/** The Record button, its panel, and the badge that shows while a video is being made. */
export class RecordTool {
  readonly #time = element('span', { role: 'timer', 'aria-label': 'Time recorded' });
  readonly #stop = button({ class: 'text' }, () => void this.#recording?.stop(), 'Stop and save');
  readonly badge = element('div', { class: 'recording surface', hidden: '' }, element('i'), this.#time, this.#stop);
  readonly tool: Tool = {
    icon: 'record',
    label: 'Record',
    key: '0',
    panel: true,
    pressed: () => !!this.#recording,
    run: (source) => this.#surroundings.panels.toggle(source, 'Record', () => this.#content()),
  };
  readonly #surroundings: Surroundings;
  #scene: { session: Session; title: string } | undefined;
  #recording: LiveRecording | undefined;
  #format: MovieFormat | undefined;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
    addEventListener('beforeunload', (event) => this.#recording && event.preventDefault());
  }

  /** A video of the scene before is saved as far as it has got. */
  attach(session: Session, title: string): void {
    void this.#recording?.stop();
    this.#scene = { session, title };
  }

  #content(): Node[] {
    if (!this.#scene) return [];
    const { session, title } = this.#scene;
    return [element('h3', {}, 'A video'), ...this.#videoSection(session), ...runSection(session, title)];
  }

  #videoSection({ engine, headset }: Session): Node[] {
    const say = (text: string): HTMLElement => element('p', { class: 'remedy' }, text);
    const action = (label: string, run: () => void): HTMLElement =>
      button({ class: 'text' }, () => [this.#surroundings.panels.close(), run()], label);
    if (this.#recording) return [action('Stop and save', () => void this.#recording?.stop())];
    const formats = MOVIE_FORMATS.filter((format) => recorderType(format, true));
    if (formats.length === 0) return [say('This browser cannot record video. Chrome, Edge, Firefox and Safari can.')];
    if (headset?.mode) return [say("A headset's picture does not reach this page. Use the headset's own recorder.")];
    this.#format ??= formats[0];
    const choices = formats.map((format) => {
      const radio = element('input', { type: 'radio', name: 'video-format' });
      radio.checked = format === this.#format;
      radio.addEventListener('change', () => {
        this.#format = format;
      });
      return element('label', {}, radio, NAMES[format]);
    });
    const hasSound = (engine.extensions(Sounds).at(-1)?.state ?? 'silent') !== 'silent';
    return [
      element(
        'div',
        { class: 'choice' },
        action('Record a video', () => void this.#record()),
        formats.length > 1 ? element('div', { role: 'radiogroup', 'aria-label': 'Format' }, ...choices) : '',
      ),
      say(`It takes the picture as you see it, without the buttons${hasSound ? ", and the scene's sound" : ''}.`),
    ];
  }

  async #record(): Promise<void> {
    if (!this.#scene) return;
    const { session, title } = this.#scene;
    const { refresh, fail } = this.#surroundings;
    const format = this.#format;
    let timer: ReturnType<typeof setInterval> | undefined;
    try {
      const recording = recordLive(session.engine, { format });
      const tick = (): void => {
        const face = clockFace(recording.seconds);
        if (this.#time.textContent !== face) this.#time.textContent = face;
      };
      [this.#recording, this.badge.hidden, timer] = [recording, false, setInterval(tick, 200)];
      tick();
      refresh();
      download(`${title.replace(/(\.world)?\.\w+$/, '')}.${format}`, await recording.file);
    } catch (error) {
      fail('No video was saved', error);
    }
    clearInterval(timer);
    [this.#recording, this.badge.hidden] = [undefined, true];
    refresh();
  }
}
