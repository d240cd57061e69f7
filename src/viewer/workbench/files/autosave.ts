import type { Editor } from '../../../edit/editor.ts';
import type { OutputFile } from '../../../saving/output.ts';
import type { Manifest } from '../../stage/manifest.ts';
import { blobOf, type WorldDocument } from './document.ts';
import { DRAFT_NAME, discardDraft, holdDraft, keepDraft } from './drafts.ts';
import { diskPathOf, homeOf } from './places.ts';

/** Milliseconds after an edit. */
const PAUSE = 250;
/** A large world's drafts take at most this share of the time. */
const BUDGET = 0.1;

interface Subject {
  manifest: Manifest;
  /** As a draft has them. */
  title: string;
  shown: string;
  /** The id of the draft that the world came from, which goes once this page has its own. */
  restored?: string;
  failed(error: unknown): void;
}

/** Keeps a draft of a document while it has unsaved edits. The page asks before it closes only if that is behind. */
export class Autosave {
  readonly #document: WorldDocument;
  readonly #subject: Subject;
  readonly #ended = new AbortController();
  readonly #id = Math.random().toString(36).slice(2);
  #copies = new Map<string, Blob>();
  /** How many changes there have been, and how many of them the draft has. */
  #changes = 0;
  #kept = 0;
  #cost = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #turn = Promise.resolve();
  #hasFailed = false;
  #hasCopies = false;

  constructor(editor: Editor, document: WorldDocument, subject: Subject) {
    const { signal } = this.#ended;
    this.#document = document;
    this.#subject = subject;
    signal.addEventListener(
      'abort',
      editor.listen(({ type }) => ['edit', 'undo', 'redo'].includes(type) && this.outdate()),
    );
    addEventListener('visibilitychange', () => void this.flush(), { signal });
    const warn = (event: Event): void => {
      if (!document.isDirty || this.#kept === this.#changes) return;
      event.preventDefault();
      void this.flush();
    };
    addEventListener('beforeunload', warn, { signal });
    holdDraft(this.#id, signal);
    if (subject.restored) holdDraft(subject.restored, signal);
    if (document.isDirty) this.outdate();
  }

  outdate(): void {
    this.#changes++;
    this.#timer ??= setTimeout(() => void this.flush(), Math.max(PAUSE, this.#cost / BUDGET));
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#turn = this.#turn
      .then(() => this.#write())
      .catch((error) => {
        if (!this.#hasFailed) this.#subject.failed(error);
        this.#hasFailed = true;
      });
    return this.#turn;
  }

  async #write(): Promise<void> {
    const [document, changes, { manifest, title, shown }] = [this.#document, this.#changes, this.#subject];
    if (changes === this.#kept || this.#ended.signal.aborted) return;
    const { folder } = document;
    if (document.isDirty) {
      const start = performance.now();
      const writing = document.write(diskPathOf(homeOf(manifest).root) + DRAFT_NAME);
      this.#cost = performance.now() - start;
      const files = await writing;
      const world = await blobOf(files.pop() as OutputFile);
      const copies = new Map<string, Blob>();
      for (const file of files) copies.set(file.name, this.#copies.get(file.name) ?? (await blobOf(file)));
      const areKept = this.#hasCopies && files.every(({ name }) => this.#copies.has(name));
      await keepDraft(
        { ...document.identity, id: this.#id, folder, title, shown, time: Date.now(), world },
        areKept ? undefined : copies,
      );
      if (!areKept) this.#copies = copies;
    } else await discardDraft(this.#id);
    await this.#dropRestored();
    this.#hasCopies = document.isDirty;
    this.#kept = changes;
  }

  /** Ends it, and throws the draft away. */
  async discard(): Promise<void> {
    this.dispose();
    await this.#turn;
    await discardDraft(this.#id);
    await this.#dropRestored();
  }

  async #dropRestored(): Promise<void> {
    if (this.#subject.restored) await discardDraft(this.#subject.restored);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#ended.abort();
  }
}
