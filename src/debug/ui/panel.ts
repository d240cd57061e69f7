import { messageOf } from '../../core/errors.ts';
import { button, element } from '../../widgets/dom.ts';
import { type IconName, icon } from '../../widgets/icons.ts';
import { INSPECTOR_CSS, Inspector } from '../../widgets/inspector/inspector.ts';
import { ROUTES_CSS, RouteGraph } from '../../widgets/routes/route-graph.ts';
import { Shell } from '../../widgets/shell.ts';
import { Tabs } from '../../widgets/tabs.ts';
import { NodeTree, TREE_CSS } from '../../widgets/tree/node-tree.ts';
import { selectionBox } from '../picture/selection-box.ts';
import { Profiler } from '../profile/profiler.ts';
import type { DebugTab } from '../service.ts';
import type { Workshop } from '../workshop.ts';
import { ConsolePane } from './console-pane.ts';
import { Dock } from './dock.ts';
import { LogPane } from './log-pane.ts';
import { type Pane, setText } from './parts.ts';
import { Picker } from './picker.ts';
import { ProfilePane } from './profile-pane.ts';
import { PANEL_CSS } from './style.ts';
import { ViewsPane } from './views-pane.ts';

const REFRESH_MS = 100;
/** No view can have this name, which is not one word. */
const SELECTION = 'the selection';

type Widget = Required<Omit<Pane, 'label'>>;

/** Widgets follow the journal, which every write would pay for. So they are made when first shown, and go as the panel closes. */
function paneOf(label: string, className: string, make: () => Widget[]): Pane {
  const root = element('div', { class: className });
  let widgets: Widget[] = [];
  return {
    label,
    root,
    refresh() {
      if (widgets.length === 0) {
        widgets = make();
        root.replaceChildren(...widgets.map((widget) => element('div', {}, widget.root)));
      }
      for (const widget of widgets) widget.refresh();
    },
    dispose() {
      for (const widget of widgets.splice(0)) widget.dispose();
    },
  };
}

/** The debugger's window. While it is closed it is off the page, and has no timer. */
export class Panel {
  readonly #workshop: Workshop;
  readonly #shell = new Shell('Debugger', TREE_CSS, INSPECTOR_CSS, ROUTES_CSS, PANEL_CSS);
  readonly #frame = element('div', { class: 'debugger' });
  readonly #dock = new Dock(this.#frame);
  readonly #panes: Record<DebugTab, Pane> & { log: LogPane; console: ConsolePane };
  readonly #tabs: Tabs<Pane>;
  readonly #picker: Picker;
  readonly #pause: HTMLButtonElement;
  readonly #clock = element('span', { class: 'quiet clock' });
  #timer: ReturnType<typeof setInterval> | undefined;
  #focusBefore: Element | null = null;

  constructor(workshop: Workshop, close: () => void) {
    const { engine, editor, pacing } = workshop;
    this.#workshop = workshop;
    this.#panes = {
      scene: paneOf('Scene', 'halves', () => [new NodeTree(editor), new Inspector(editor)]),
      routes: paneOf('Routes', 'whole', () => [new RouteGraph(editor)]),
      profile: new ProfilePane(workshop),
      views: new ViewsPane(workshop.toggles),
      log: new LogPane(engine.reporter),
      console: new ConsolePane(workshop.interpreter),
    };
    this.#tabs = new Tabs('Debugger', Object.values(this.#panes), () => this.#refresh());
    this.#picker = new Picker(engine, (node) => {
      editor.select(node ? [node] : []);
      if (node && this.#tabs.current !== this.#panes.console) this.#tabs.show(this.#panes.scene);
    });
    const tool = (name: IconName, label: string, run: () => void): HTMLButtonElement =>
      button({ 'aria-label': label, title: label }, () => this.#guard(run), icon(name));
    this.#pause = tool('pause', 'Pause', () => Object.assign(pacing, { paused: !pacing.paused }));
    const bar = element(
      'div',
      { class: 'bar' },
      element('h2', {}, 'Debugger'),
      this.#clock,
      this.#pause,
      tool('step', 'Step', () => pacing.step()),
      this.#picker.button,
      this.#dock.button,
      tool('close', 'Close the debugger', close),
    );
    this.#frame.append(bar, this.#tabs.root, this.#dock.grip);
    this.#shell.root.append(this.#picker.sheet, this.#frame);
    this.#frame.addEventListener('keydown', (event) => this.#onKey(event, close));
    editor.listen(
      (event) => event.type === 'refused' && engine.reporter.warn('refused', messageOf(event.error), 'debug'),
    );
  }

  #onKey(event: KeyboardEvent, close: () => void): void {
    // The application's own keys would act on what is typed or pressed here.
    event.stopPropagation();
    if (event.defaultPrevented) return;
    const { editor } = this.#workshop;
    const isField = (event.target as Element).matches('input:not([type=checkbox], [type=range]), textarea, select');
    if (event.key === 'Escape' && !this.#picker.sheet.hidden) this.#picker.end();
    else if (event.key === 'Escape' && (!isField || event.target === this.#panes.console.input)) close();
    else if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === 'z' && !isField)
      this.#guard(() => (event.shiftKey ? editor.redo() : editor.undo()));
  }

  #guard(run: () => void): void {
    try {
      run();
    } catch (error) {
      this.#workshop.engine.reporter.error(error, 'debug');
    }
  }

  open(tab?: DebugTab): void {
    const workshop = this.#workshop;
    if (this.#timer === undefined) {
      this.#focusBefore = document.activeElement;
      if (document.pointerLockElement) document.exitPointerLock();
      // Nothing outside an element that fills the screen can be used.
      const { fullscreenElement: full } = document;
      (full && !(full instanceof HTMLCanvasElement) ? full : document.body).append(this.#shell.host);
      workshop.profiler = new Profiler(workshop.engine);
      this.#timer = setInterval(() => this.#guard(() => this.#refresh()), REFRESH_MS);
    }
    this.#tabs.show(tab ? this.#panes[tab] : this.#tabs.current);
    const { console } = this.#panes;
    (this.#tabs.current === console ? console.input : this.#tabButton(this.#tabs.current)).focus();
  }

  #tabButton(pane: Pane): HTMLElement {
    return this.#tabs.strip.querySelectorAll<HTMLElement>('[role=tab]')[Object.values(this.#panes).indexOf(pane)];
  }

  #refresh(): void {
    const { engine, editor, sketcher } = this.#workshop;
    const { time, paused, scale } = engine.clock;
    this.#dock.refresh();
    this.#picker.refresh();
    this.#tabs.current.refresh?.();
    setText(this.#clock, `${time.toFixed(paused ? 3 : 1)} s${scale === 1 ? '' : ` × ${scale}`}`);
    if (this.#pause.ariaPressed !== String(paused)) this.#pause.ariaPressed = String(paused);
    const { reports } = this.#panes.log;
    const logTab = this.#tabButton(this.#panes.log);
    setText(logTab, reports.length > 0 ? `Log ${reports.length}` : 'Log');
    logTab.classList.toggle(
      'errors',
      reports.some(({ level }) => level === 'error'),
    );
    const hasSelection = editor.selection.length > 0;
    if (hasSelection !== sketcher.has(SELECTION))
      sketcher.set(SELECTION, hasSelection ? selectionBox(() => editor.selection) : null);
  }

  close(): void {
    if (this.#timer === undefined) return;
    const workshop = this.#workshop;
    const hadFocus = document.activeElement === this.#shell.host;
    clearInterval(this.#timer);
    this.#timer = undefined;
    workshop.profiler?.stop();
    workshop.profiler = null;
    workshop.sketcher.set(SELECTION, null);
    for (const pane of Object.values<Pane>(this.#panes)) pane.dispose?.();
    this.#picker.end();
    this.#dock.release();
    this.#shell.host.remove();
    if (hadFocus && this.#focusBefore instanceof HTMLElement) this.#focusBefore.focus();
  }
}
