import { button, element } from '../../widgets/dom.ts';
import { count, labelOf, time } from '../format.ts';
import { diagnose } from '../profile/diagnosis.ts';
import { caveats, frameFigures, memoryFigures } from '../profile/figures.ts';
import type { PassTime, Picture, Profile } from '../profile/profiler.ts';
import type { Workshop } from '../workshop.ts';
import { FrameGraph } from './frame-graph.ts';
import { type Pane, resize, scroller, setText } from './parts.ts';
import { TimeTable } from './time-table.ts';

/** Figures that change faster cannot be read. */
const READING_MS = 500;
/** Less would show as nothing. */
const LEAST_MS = 0.005;
const SYSTEMS_SHOWN = 8;

const costOf = ({ ms, gpuMs }: Pick<PassTime, 'ms' | 'gpuMs'>): number => Math.max(ms, gpuMs ?? 0);

function showFigures(list: HTMLElement, figures: readonly (readonly [string, string])[]): void {
  resize(list, figures.length, () => element('div', {}, element('dt'), element('dd')));
  for (const [index, texts] of figures.entries())
    for (const [at, text] of texts.entries()) setText(list.children[index].children[at], text);
}

export class ProfilePane implements Pane {
  readonly label = 'Profile';
  readonly root: HTMLElement;
  readonly #workshop: Workshop;
  readonly #graph = new FrameGraph();
  readonly #heading = element('h2');
  readonly #finding = element('p');
  readonly #advice = element('p', { class: 'quiet' });
  readonly #redraw = button({ class: 'text' }, () => this.#toggleRedraw());
  readonly #verdict = element('div', { class: 'verdict' }, this.#heading, this.#finding, this.#advice, this.#redraw);
  readonly #figures = element('dl', { class: 'figures' });
  readonly #memory = element('dl', { class: 'amounts' });
  readonly #systems = new TimeTable(['System', 'Phase', 'ms']);
  readonly #passes = new TimeTable(['Pass', 'Draws', 'CPU ms', 'GPU ms']);
  readonly #caveats = element('p', { class: 'quiet note' });
  #budget = 1;
  #due = 0;

  constructor(workshop: Workshop) {
    this.#workshop = workshop;
    const column = (...children: Node[]): HTMLElement => element('div', {}, ...children);
    this.root = scroller(
      'Times and memory',
      'columns',
      column(this.#verdict, this.#graph.root, this.#figures, this.#caveats, element('h3', {}, 'Memory'), this.#memory),
      column(this.#passes.root, this.#systems.root),
    );
  }

  #toggleRedraw(): void {
    const { toggles, profiler } = this.#workshop;
    const redraw = toggles.find('redraw');
    toggles.set(redraw, !redraw.read());
    profiler?.clear();
  }

  refresh(): void {
    const { profiler } = this.#workshop;
    if (!profiler) return;
    if (performance.now() >= this.#due) {
      const profile = profiler.report();
      this.#due = performance.now() + (profile.frames > 0 ? READING_MS : 0);
      this.#budget = profile.budget;
      this.#showVerdict(profile);
      showFigures(this.#figures, frameFigures(profile));
      showFigures(this.#memory, memoryFigures(profile));
      this.#showSystems(profile);
      this.#showPasses(profile.picture);
      setText(this.#caveats, caveats(profile));
    }
    this.#graph.draw(profiler.history, this.#budget);
  }

  #showVerdict(profile: Profile): void {
    const { kind, slow, finding, advice } = diagnose(profile);
    const { picture, budget } = profile;
    const isStill = kind !== 'none' && picture !== null && picture.drawn + picture.held === 0 && !slow;
    const redraws = picture !== null && this.#workshop.toggles.find('redraw').read();
    const within = isStill ? 'The picture is still' : `Within the budget of ${time(budget)} ms`;
    this.#verdict.dataset.state = slow ? 'slow' : isStill || kind === 'none' ? 'still' : 'good';
    setText(this.#heading, kind === 'none' ? 'Waiting for a frame' : slow ? 'Likely bottleneck' : within);
    setText(this.#finding, isStill ? 'Nothing is changing, so nothing is being drawn.' : finding);
    setText(this.#advice, slow || kind === 'none' ? advice : '');
    setText(this.#redraw, redraws ? 'Let a still picture rest' : 'Draw it anyway, to time it');
    this.#redraw.hidden = !isStill && !redraws;
  }

  #showSystems({ systems, cpuMs }: Profile): void {
    // One that takes a hundredth of the frame is always worth its row.
    const shown = systems.filter(
      ({ ms }, at) => ms >= LEAST_MS && (at < SYSTEMS_SHOWN || ms > Math.max(cpuMs / 100, 0.1)),
    );
    const slight = systems.slice(shown.length);
    const row = (label: string, phase: string, ms: number) => ({ cells: [label, phase, time(ms)], share: ms / cpuMs });
    const rest = slight.reduce((sum, { ms }) => sum + ms, 0);
    this.#systems.show([
      ...shown.map((system) => row(labelOf(system), system.phase, system.ms)),
      ...(slight.length > 0 ? [row(`${slight.length} more`, '', rest)] : []),
    ]);
  }

  #showPasses(picture: Picture | null): void {
    const passes = picture?.passes.toSorted((a, b) => costOf(b) - costOf(a)) ?? [];
    const total = passes.reduce((sum, pass) => sum + costOf(pass), 0);
    this.#passes.show(
      passes.map(({ name, ms, gpuMs, draws }) => ({
        cells: [
          name,
          draws >= 0.5 ? count(draws) : '',
          time(ms),
          gpuMs === null ? '–' : gpuMs >= LEAST_MS ? time(gpuMs) : '',
        ],
        share: costOf({ ms, gpuMs }) / total,
      })),
    );
  }
}
