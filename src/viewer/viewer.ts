import { Devices } from '../devices/service.ts';
import { LEFT_OUT } from '../files/folder.ts';
import type { LoadOptions } from '../index.ts';
import { type Engine, MODEL_EXTENSIONS } from '../index.ts';
import { placedLands } from '../scene/land.ts';
import { element } from '../widgets/dom.ts';
import { bridgedDevices } from './devices/bridged.ts';
import { acceptDrops, chooseFiles, type Dropped, droppedSource } from './dropped.ts';
import { describeFailure, engineFor, fetchManifest, runScripts, type Source, servedSource } from './served-scene.ts';
import { Session } from './session.ts';
import { Sketch } from './sketch.ts';
import { isArranged, playFirstClips } from './stage/clips.ts';
import { addLab } from './stage/lab.ts';
import type { Manifest } from './stage/manifest.ts';
import { addMissingPlugins } from './stage/plugins.ts';
import { Cards } from './ui/cards.ts';
import { Chrome } from './ui/chrome.ts';
import { megabytes } from './ui/format.ts';
import type { Frame } from './ui/units.ts';
import { Editing } from './workbench/editing.ts';
import { discardDraft, findDraft, restoreDraft } from './workbench/files/drafts.ts';

const MOST_FAILURES_SHOWN = 5;

/** Lets the page show what has changed before a script holds the thread. A hidden page has no frames to wait for. */
const painted = (): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, 20));

/** The viewer's page. A scene opens in an engine of its own, and replaces the one on show only once it is ready. */
export class Viewer {
  session: Session | undefined;
  readonly #manifest: Manifest;
  readonly editing: Editing;
  readonly #cards = new Cards();
  readonly #chrome: Chrome;
  #opening = new AbortController();
  /** What the scene on show was opened from. */
  #source: Source | undefined;
  /** The units and up axis that the user chose for it. */
  #chosen: Frame | undefined;

  constructor(manifest: Manifest) {
    this.#manifest = manifest;
    const fail = async (title: string, error: unknown): Promise<void> =>
      this.fail(title, [await describeFailure(error, '')]);
    this.editing = new Editing({
      manifest,
      fail,
      viewerTools: () => this.#chrome.menuItems,
      present: () => void this.#chrome.slides.start(),
      openEmpty: () => this.#open(async () => ({ title: 'Untitled', scripts: [], models: [] }), ''),
      onSaved: () => void this.#takeSaved(),
    });
    this.#chrome = new Chrome({
      edit: this.editing.tool,
      choose: (kind) => this.#choose(kind),
      reopen: (frame) => void this.#reopen(frame),
      fail,
    });
    const dropTarget = element('div', { class: 'drop', hidden: '' }, 'Drop to open');
    document.body.append(this.#chrome.pivot, this.#chrome.root, this.#cards.root, dropTarget);
    acceptDrops(dropTarget, (files, at) => this.editing.drop(files, at) || void this.#openFiles(files));
  }

  get showsDropped(): boolean {
    return this.#source !== undefined && !this.#source.served;
  }

  /** Opens the scene that the command was given, if any. `resume` may move the camera before it is shown. */
  async openServed(resume?: (session: Session) => void): Promise<void> {
    const manifest = this.#manifest;
    if (manifest.models.length + manifest.scripts.length === 0) this.#rest();
    else await this.#open(() => servedSource(manifest), manifest.title, this.#chosen, resume);
  }

  /** Opens the served scene for the first time, unless there is unsaved work on it that the user wants back. */
  async start(open: () => void): Promise<void> {
    const manifest = this.#manifest;
    // A browser that keeps nothing has nothing to bring back.
    const draft = await findDraft(manifest).catch(() => undefined);
    if (!draft) return open();
    const restore = async (): Promise<void> => {
      await this.#open(
        async () => ({ ...(await servedSource({ ...manifest, models: [] })), title: draft.shown, draft }),
        draft.shown,
      );
      if (this.session) await this.editing.open();
    };
    document.body.dataset.state = 'asking';
    const discard = async (): Promise<void> => {
      this.#cards.clear();
      await discardDraft(draft.id);
      await this.start(open);
    };
    this.#cards.unsavedWork(draft.name ?? draft.shown, draft.time, restore, discard);
  }

  /** The command now serves the file that was saved, in the place of what was opened or dropped. */
  async #takeSaved(): Promise<void> {
    const manifest = Object.assign(this.#manifest, await fetchManifest());
    this.#chosen = undefined;
    if (this.#source && manifest.scripts.length === 0) this.#source = await servedSource(manifest);
    if (this.#source) this.#chrome.retitle(this.#source.title);
  }

  #choose(kind: 'files' | 'folder'): void {
    chooseFiles(kind, (files) => void this.#openFiles(files));
  }

  async #openFiles(files: Dropped | Promise<Dropped>): Promise<void> {
    if (await this.editing.mayLeave())
      await this.#open(async () => droppedSource(await files, this.#manifest.load), '');
  }

  async #reopen(frame: Frame): Promise<void> {
    const source = this.#source;
    if (source && (await this.editing.mayLeave())) await this.#open(async () => source, source.title, frame);
  }

  /** The page with nothing under way. */
  #rest(): void {
    document.body.dataset.state = this.session ? 'ready' : 'empty';
    if (this.session) this.#cards.clear();
    else
      this.#cards.welcome(
        `It opens ${new Intl.ListFormat('en-GB').format([...MODEL_EXTENSIONS, '.world.json', '.zip'])}`,
        (kind) => this.#choose(kind),
        () => void this.editing.open(),
      );
  }

  fail(title: string, messages: string[]): void {
    const more = messages.length - MOST_FAILURES_SHOWN;
    document.body.dataset.state = 'failed';
    this.session?.freeMouse();
    this.#cards.failure(
      title,
      [...messages.slice(0, MOST_FAILURES_SHOWN), ...(more > 0 ? [`And ${more} more.`] : [])],
      () => this.#rest(),
    );
  }

  /** Loads every model that will load, and returns why the others did not. */
  async #loadModels(engine: Engine, { models }: Source, signal: AbortSignal, options: LoadOptions): Promise<string[]> {
    const failures: string[] = [];
    for (const [index, load] of models.entries()) {
      const which = models.length > 1 ? `Model ${index + 1} of ${models.length}: ` : '';
      const onProgress = ({ loaded, total }: { loaded: number; total?: number }): void => {
        const read = total ? `${megabytes(loaded)} of ${megabytes(total)}` : megabytes(loaded);
        this.#cards.progress(which + read, (index + (total ? loaded / total : 0)) / models.length);
      };
      try {
        await load(engine, { ...options, signal, onProgress });
      } catch (error) {
        signal.throwIfAborted();
        failures.push(await describeFailure(error, ''));
      }
    }
    return failures;
  }

  async #open(
    find: () => Promise<Source>,
    knownTitle: string,
    chosen?: Frame,
    resume?: (session: Session) => void,
  ): Promise<void> {
    const frame = chosen ?? { units: this.#manifest.load.units, up: this.#manifest.load.up };
    this.#opening.abort();
    const opening = new AbortController();
    const { signal } = opening;
    this.#opening = opening;
    const cancel = (): void => {
      opening.abort();
      this.#rest();
    };
    document.body.dataset.state = 'loading';
    this.#cards.loading(knownTitle, cancel);
    const canvas = element('canvas', {
      class: 'pending',
      tabindex: '0',
      'aria-label': 'The scene. Press ? for the controls.',
    });
    document.body.prepend(canvas);
    let engine: Engine | undefined;
    try {
      const source = await find();
      signal.throwIfAborted();
      this.#cards.loading(source.title, cancel);
      engine = await engineFor(source, canvas, this.#manifest.draw);
      engine.reporter.listen(({ message }) => console.warn(message));
      const lab = this.#manifest.devices ? await addLab(engine, await bridgedDevices()) : undefined;
      const formats = source.scripts.map(() => 'script');
      const onFormat = (format: string): number => formats.push(format);
      const failures = await this.#loadModels(engine, source, signal, { ...frame, onFormat });
      if (failures.length > 0 && failures.length === source.models.length && source.scripts.length === 0) {
        this.fail(`Could not open ${source.title}`, failures);
        return;
      }
      failures.push(...engine.reporter.reports.filter(({ code }) => code === LEFT_OUT).map(({ message }) => message));
      if (source.scripts.length > 0) {
        this.#cards.progress('Building the world', 0.15);
        await painted();
      }
      await runScripts(engine, source, this.#manifest);
      if (source.draft) await restoreDraft(engine, source.draft, this.#manifest);
      const session = await this.#prepare(engine, canvas, source, signal);
      const wasEmbodied = this.session?.engine.extensions(Devices).at(-1)?.embodied ?? true;
      const wasEditing = this.editing.detach();
      this.session?.dispose();
      this.session = session;
      const arranged = isArranged(formats) || !!source.draft;
      if (!arranged && !matchMedia('(prefers-reduced-motion: reduce)').matches) playFirstClips(engine.world);
      this.editing.attach(session, source.title, { resets: source.scripts.length === 0, draft: source.draft });
      session.start();
      this.#source = source;
      this.#chosen = chosen;
      const hasUnits = source.scripts.length === 0 && !formats.includes('run');
      this.#chrome.units.attach(engine, hasUnits ? frame : undefined, chosen !== undefined);
      this.#chrome.attach(session, source.title, arranged);
      resume?.(session);
      if (lab) lab.embodied = wasEmbodied;
      canvas.className = '';
      if (wasEditing) void this.editing.open();
      if (failures.length > 0) this.fail('Some models did not open', failures);
      else this.#rest();
    } catch (error) {
      const message = await describeFailure(error, knownTitle);
      if (!signal.aborted) this.fail(`Could not open ${knownTitle || 'that'}`, [message]);
    } finally {
      Sketch.remove(canvas);
      if (this.session?.canvas !== canvas) {
        engine?.dispose();
        canvas.remove();
      }
    }
  }

  async #prepare(engine: Engine, canvas: HTMLCanvasElement, source: Source, signal: AbortSignal): Promise<Session> {
    signal.throwIfAborted();
    // Land takes long to draw in full, so an empty page is given a sketch of it to show meanwhile.
    const sketch = !this.session && placedLands(engine.world).length > 0 ? new Sketch(engine) : undefined;
    this.#cards.progress('Preparing the picture', sketch ? 0.4 : 1);
    // A script may have started loads that it did not wait for, and framing needs them.
    if (source.scripts.length > 0) await engine.ready();
    await addMissingPlugins(engine);
    engine.step(0, { draw: false });
    const session = new Session(engine, canvas, source.scripts.length > 0);
    await session.play.open();
    engine.step(0, { draw: false });
    if (sketch) {
      await sketch.show(canvas);
      signal.throwIfAborted();
      this.#cards.progress('Adding detail', 0.7);
    }
    await engine.ready();
    signal.throwIfAborted();
    engine.step(0);
    await session.graphics.finished();
    signal.throwIfAborted();
    return session;
  }
}
