import { type Editor, editorOf } from '../../edit/editor.ts';
import { isAuthored } from '../../edit/nodes.ts';
import type { Engine } from '../../index.ts';
import { Slides, slidesOf } from '../../present/slides.ts';
import {
  type Action,
  asMenu,
  attempt,
  historyActions,
  notify,
  runKey,
  selectionActions,
} from '../../widgets/actions.ts';
import { button, element } from '../../widgets/dom.ts';
import { INSPECTOR_CSS, Inspector } from '../../widgets/inspector/inspector.ts';
import { type MenuItem, matching, openMenu } from '../../widgets/menu.ts';
import { ROUTES_CSS, RouteGraph } from '../../widgets/routes/route-graph.ts';
import { Shell } from '../../widgets/shell.ts';
import { NodeTree, TREE_CSS } from '../../widgets/tree/node-tree.ts';
import { problemOf, setText } from '../../widgets/words.ts';
import type { Dropped } from '../dropped.ts';
import type { Session } from '../session.ts';
import type { LoadDefaults } from '../stage/manifest.ts';
import { Adding } from './adding.ts';
import { adviser } from './advice.ts';
import { showBanner } from './banner.ts';
import { Bars } from './bars.ts';
import { historyCommands, runCommands, toolCommands } from './commands.ts';
import { ask } from './dialog.ts';
import { Dock } from './dock.ts';
import type { Filing } from './files/filing.ts';
import { Picture } from './picture/picture.ts';
import { offerUnits } from './sizing.ts';
import { SlidesPane } from './slides-pane.ts';
import { WORKBENCH_CSS } from './style.ts';
import { setStartingView } from './views.ts';

export { LocalFiling } from './files/local-filing.ts';
export { RoomFiling } from './files/room-filing.ts';

export interface WorkbenchOptions {
  session: Session;
  load: LoadDefaults;
  filing(shell: HTMLElement, editor: Editor<Engine>): Filing;
  /** The viewer's own tools, whose bars are hidden meanwhile. */
  viewerTools(): MenuItem[];
  present(): void;
}

/** Milliseconds between looks at the world. */
const INTERVAL = 100;
/** After the cameras have moved. */
const LAST = Number.MAX_VALUE;

/** The screen on which a world is edited. Closing it lets the world play, and opening it again resets that. */
export class Workbench {
  readonly editor: Editor<Engine>;
  readonly filing: Filing;
  readonly #options: WorkbenchOptions;
  readonly #shell = new Shell('Workbench', TREE_CSS, INSPECTOR_CSS, ROUTES_CSS, WORKBENCH_CSS);
  readonly #bench: HTMLElement;
  readonly #bars = new Bars(() => this.refresh());
  readonly #title = element('h2');
  readonly #state = element('span', { class: 'state', role: 'status' });
  readonly #tree: NodeTree;
  readonly #inspector: Inspector;
  readonly #routes: RouteGraph;
  readonly #dock: Dock;
  readonly #picture: Picture;
  readonly #adding: Adding;
  readonly #ended = new AbortController();
  #open: AbortController | undefined;
  #isDue = false;

  constructor(options: WorkbenchOptions) {
    const { session } = options;
    const editor = editorOf(session.engine);
    const marked = (tool: string): void => {
      this.#picture.tool = 'move';
      if (tool === 'label' || tool === 'note') this.#inspector.focusField('Text');
    };
    this.editor = editor;
    this.#options = options;
    // Leaving a field commits what is half typed in it. This is heard before the filing asks whether its draft is behind.
    const commit = (): void => this.#bench.querySelector<HTMLElement>(':focus:is(input, textarea)')?.blur();
    addEventListener('beforeunload', commit, { signal: this.#ended.signal });
    this.filing = options.filing(this.#shell.root, editor);
    this.#picture = new Picture(session, editor, marked, this.#ended.signal);
    this.#adding = new Adding(session, editor, this.#picture, options.load);
    this.#tree = new NodeTree(editor, () => [
      { label: 'Look at it', icon: 'frame', key: 'F', run: () => this.#picture.frame(editor.selection) },
      {
        label: 'Units and up axis…',
        icon: 'ruler',
        disabled: editor.selection.length !== 1,
        run: () => offerUnits(editor, this.#picture, editor.selection[0]),
      },
    ]);
    this.#inspector = new Inspector(editor);
    this.#routes = new RouteGraph(editor);
    const slides = new SlidesPane(session, editor, options.present);
    this.#dock = new Dock(this.#bars, { Behaviour: this.#routes, Slides: slides });
    this.#picture.root.append(
      this.#bars.bar('tools surface', 'Tools', ...toolCommands(editor, this.#picture, this.#adding)),
    );
    this.#bench = element(
      'div',
      { class: 'bench', hidden: '' },
      this.#topBar(),
      this.#tree.root,
      this.#picture.root,
      this.#dock.root,
      this.#inspector.root,
    );
    this.#shell.root.append(element('div', { class: 'desk' }, this.#bench));
    document.body.append(this.#shell.host);

    const advise = adviser(editor.world);
    editor.listen((event) => {
      if (event.type === 'refused') notify(this.#bench, problemOf(event.error), 'alert');
      if (event.type === 'undo' || event.type === 'redo')
        notify(this.#bench, `${event.type === 'undo' ? 'Undone' : 'Redone'}: ${event.label}`);
      const advice = event.type === 'edit' && editor.run.state !== 'playing' && advise();
      if (advice) notify(this.#bench, advice);
      this.#refreshSoon();
    });
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  #topBar(): HTMLElement {
    const [bars, { editor, filing }] = [this.#bars, this];
    const menu = (label: string, items: (query: string) => MenuItem[], search: boolean) => (source?: HTMLElement) =>
      source && openMenu(source, items, { label, search });
    const add = menu('Add', (query) => matching(this.#adding.items, query), true);
    const more = menu(
      'More',
      () => [...asMenu(this.#bench, this.#moreActions()), ...this.#options.viewerTools()],
      false,
    );
    return element(
      'div',
      { class: 'top' },
      element(
        'div',
        {},
        bars.button(() => ({ label: 'Add', text: 'Add', icon: 'add', key: 'Shift+A', className: 'text', run: add })),
        bars.bar('', 'History', historyCommands(editor)),
        this.#title,
      ),
      bars.bar('', 'Run', runCommands(editor)),
      element(
        'div',
        {},
        this.#state,
        bars.button(() => ({
          label: 'Save',
          text: 'Save',
          key: 'Ctrl+S',
          className: filing.isDirty ? 'primary' : 'text',
          run: () => filing.isBusy || filing.save(),
        })),
        bars.button(() => ({ label: 'More', icon: 'more', run: more })),
        bars.button(() => ({ label: 'Done', text: 'Done', key: 'Y', className: 'text', run: () => this.close() })),
      ),
    );
  }

  #moreActions(): Action[] {
    const [{ filing }, picture] = [this, this.#picture];
    return [
      ...(filing.saveAs
        ? [{ label: 'Save as…', icon: 'save' as const, key: 'Ctrl+Shift+S', run: () => filing.saveAs?.() }]
        : []),
      {
        label: picture.showsGrid ? 'Hide the grid' : 'Show the grid',
        icon: 'wireframe',
        run: () => (picture.showsGrid = !picture.showsGrid),
      },
      {
        label: 'Open at this view',
        icon: 'views',
        run: () => {
          this.editor.edit('Set the starting view', () => setStartingView(this.#options.session));
          notify(this.#bench, 'Once saved, the world opens at this view.');
        },
      },
      {
        label: 'Present the slides',
        icon: 'slides',
        disabled: slidesOf(this.editor.world).length === 0,
        run: this.#options.present,
      },
    ];
  }

  #key(event: KeyboardEvent): void {
    if (
      event.defaultPrevented ||
      (event.target instanceof Element && event.target.closest('.chrome, .card, input, textarea'))
    )
      return;
    const { editor } = this;
    const others: Action[] = [
      { label: 'Find', key: 'Ctrl+F', run: () => this.#tree.focusSearch() },
      { label: 'Rename', key: 'F2', run: () => this.#tree.rename() },
      { label: 'Cancel', key: 'Escape', run: () => this.#picture.escape() },
    ];
    const actions = [
      ...this.#bars.actions,
      ...historyActions(editor),
      ...selectionActions(editor),
      ...this.#moreActions(),
      ...others,
    ];
    if (runKey(event, this.#bench, actions)) this.refresh();
  }

  /** Ctrl+S in a field would be the browser's. Leaving the field commits it. */
  #saveKey(event: KeyboardEvent): void {
    const [field] = event.composedPath();
    if (
      !(event.ctrlKey || event.metaKey) ||
      event.code !== 'KeyS' ||
      !(field instanceof HTMLElement) ||
      field.closest('dialog')
    )
      return;
    field.blur();
    runKey(event, this.#bench, [...this.#bars.actions, ...this.#moreActions()]);
    if (!this.#shell.root.querySelector('dialog')) field.focus();
  }

  open(): void {
    if (this.#open) return;
    const { session } = this.#options;
    const { engine, isFramed } = session;
    this.#open = new AbortController();
    const { signal } = this.#open;
    engine.extensions(Slides).at(-1)?.show(null);
    session.freeMouse();
    session.selection.select(null);
    session.takeControl();
    if (this.editor.run.resettable) this.editor.run.reset();
    session.selects = false;
    this.#bench.hidden = false;
    document.body.classList.add('editing');
    this.#fit();
    if (isFramed && engine.world.roots.some(isAuthored)) session.frameAll();
    session.takeControl();

    const resizes = new ResizeObserver(() => this.#fit());
    resizes.observe(this.#picture.root);
    const timer = setInterval(() => this.refresh(), INTERVAL);
    const stopDrawing = engine.on('late', () => this.#picture.draw(), { source: 'workbench', order: LAST });
    document.addEventListener('keydown', (event) => this.#key(event), { signal });
    document.addEventListener('keydown', (event) => this.#saveKey(event), { signal, capture: true });
    signal.addEventListener('abort', () => {
      resizes.disconnect();
      clearInterval(timer);
      stopDrawing();
    });
    this.refresh();
    this.#picture.focus();
  }

  /** The canvas is the page's, and is laid under the picture's place. */
  #fit(): void {
    const box = this.#picture.root.getBoundingClientRect();
    for (const side of ['left', 'top', 'width', 'height'] as const)
      document.body.style.setProperty(`--picture-${side}`, `${box[side]}px`);
  }

  #hide(): void {
    if (!this.#open) return;
    this.#open.abort();
    this.#open = undefined;
    this.#picture.clear();
    this.#bench.hidden = true;
    document.body.classList.remove('editing');
    this.#options.session.selects = true;
  }

  close(): void {
    if (!this.#open) return;
    this.#hide();
    if (this.editor.run.resettable) this.editor.run.play();
    this.#options.session.focus();
  }

  #refreshSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => this.refresh());
  }

  refresh(): void {
    const { filing, editor } = this;
    this.#isDue = false;
    if (!this.#open) return;
    this.#options.session.stage.relight();
    setText(this.#title, filing.title);
    setText(
      this.#state,
      filing.isBusy
        ? 'Saving…'
        : filing.isDirty
          ? 'Unsaved changes'
          : editor.run.resettable
            ? ''
            : 'Everyone sees your edits',
    );
    for (const part of [this.#bars, this.#tree, this.#inspector, this.#dock, this.#picture]) part.refresh();
  }

  drop(files: Promise<Dropped>, at: { x: number; y: number }): void {
    attempt(this.#bench, () => this.#adding.files(files, at));
  }

  /** Resolves to whether the world may go, once the user has said what becomes of unsaved edits. */
  async mayLeave(): Promise<boolean> {
    const { filing } = this;
    if (!filing.isDirty) return true;
    const question = {
      title: `${filing.title} has unsaved changes`,
      text: 'They are lost unless you save them first.',
    };
    const answer = await ask(this.#shell.root, { ...question, answers: ['Cancel', 'Discard them', 'Save'] });
    if (answer === 'Discard them') await filing.discard?.();
    return answer === 'Discard them' || (answer === 'Save' && (await filing.save()));
  }

  /** The scene's files have changed under unsaved edits. */
  offerReopening(reopen: () => void): void {
    const again = (): void => attempt(this.#bench, async () => (await this.mayLeave()) && reopen());
    const text = "The scene's files have changed on disk.";
    showBanner(
      this.#picture.root,
      'changed',
      'Go on with mine',
      text,
      button({ class: 'text' }, again, 'Open them again'),
    );
  }

  dispose(): void {
    this.#hide();
    this.#ended.abort();
    for (const part of [this.filing, this.#tree, this.#inspector, this.#routes, this.editor]) part.dispose();
    this.#shell.host.remove();
  }
}
