import type { Control } from '../../widgets/inspector/binding.ts';
import { type Tab, Tabs } from '../../widgets/tabs.ts';
import type { Bars } from './bars.ts';

/** The panes under the picture. It starts shut, with only their tabs showing. */
export class Dock {
  readonly root: HTMLElement;
  readonly #tabs: Tabs<Tab & { pane: Control }>;

  constructor(bars: Bars, panes: Record<string, Control>) {
    const tabs = Object.entries(panes).map(([label, pane]) => ({ label, pane, root: pane.root }));
    this.#tabs = new Tabs('Panes', tabs, () => {
      classList.remove('shut');
      this.refresh();
    });
    this.root = this.#tabs.root;
    const { classList } = this.root;
    const is = (state: string): boolean => classList.contains(state);
    classList.add('dock', 'shut');
    this.#tabs.strip.append(
      bars.button(() => ({
        label: 'Taller pane',
        icon: 'fullscreen',
        hidden: is('shut'),
        pressed: is('tall'),
        run: () => classList.toggle('tall'),
      })),
      bars.button(() => ({
        label: is('shut') ? 'Open the pane' : 'Close the pane',
        icon: is('shut') ? 'up' : 'down',
        run: () => classList.toggle('shut'),
      })),
    );
  }

  refresh(): void {
    if (!this.root.classList.contains('shut')) this.#tabs.current.pane.refresh();
  }
}
