import { type Availability, availabilityOf, type HeadsetMode } from '../../display/xr/availability.ts';
import { Headset } from '../../display/xr/service.ts';
import { element } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';
import { addPlugin, LOADERS } from '../stage/plugins.ts';
import type { Panels } from '../ui/panels.ts';
import type { Tool } from '../ui/toolbar.ts';
import { addDisplay } from './display.ts';

interface Surroundings {
  readonly panels: Panels;
  refresh(): void;
  fail(title: string, error: unknown): void;
}

/** Enter VR, which says why when it cannot, and Enter AR where a device offers that. */
export class HeadsetButtons {
  readonly tools: Tool[];
  readonly #around: Surroundings;
  readonly #found: Partial<Record<HeadsetMode, Availability>> = {};
  #session: Session | undefined;
  #shownMode: HeadsetMode | null = null;

  constructor(around: Surroundings) {
    this.#around = around;
    this.tools = [
      this.#tool('vr', '4'),
      { ...this.#tool('ar', '5'), offered: () => this.#found.ar?.available === true },
    ];
    navigator.xr?.addEventListener('devicechange', () => void this.#look());
  }

  #tool(mode: HeadsetMode, key: string): Tool {
    return {
      icon: mode,
      label: `Enter ${mode.toUpperCase()}`,
      key,
      pressed: () => this.#shownMode === mode,
      hindrance: () => (this.#found[mode]?.available === false ? this.#found[mode].reason : undefined),
      run: (source) => {
        this.#toggle(mode, source).catch((error) => this.#around.fail(`Could not enter ${mode.toUpperCase()}`, error));
      },
    };
  }

  attach(session: Session): void {
    this.#session = session;
    void this.#look();
  }

  async #look(): Promise<void> {
    const session = this.#session;
    if (!session) return;
    for (const mode of ['vr', 'ar'] as const) this.#found[mode] = await availabilityOf(mode, session.canvas);
    this.#around.refresh();
    // Fetched ahead, since the browser grants a session only just after a click. A failure is told of at that click.
    if (this.#found.vr?.available || this.#found.ar?.available)
      await Promise.allSettled([addDisplay(session.engine), LOADERS.input()]);
  }

  async #toggle(mode: HeadsetMode, source: HTMLElement): Promise<void> {
    const [session, { panels }] = [this.#session, this.#around];
    if (!session) return;
    if (session.headset && session.headset.state !== 'idle') return session.headset.leave();
    if (!this.#found[mode]?.available) await this.#look();
    const found = this.#found[mode];
    if (found?.available === false) {
      const words = () => [
        element('p', { role: 'status' }, `${found.reason}.`),
        element('p', { class: 'remedy' }, found.remedy),
      ];
      return panels.toggle(source, 'Headset not available', words);
    }
    panels.close();
    await Promise.all([addDisplay(session.engine), addPlugin(session.engine, 'input')]);
    session.prepareForHeadset();
    // In a real room, a whole building is of more use on the table than around the wearer.
    await session.engine.get(Headset).enter({ mode, start: mode === 'ar' ? 'model' : 'auto' });
  }

  /** At each frame. */
  follow(): void {
    const mode = this.#session?.headset?.mode ?? null;
    if (mode === this.#shownMode) return;
    this.#shownMode = mode;
    this.#around.refresh();
  }
}
