import { isAuthored } from '../../edit/nodes.ts';
import { starts } from '../../edit/starts.ts';
import type { Node } from '../../index.ts';
import { Net } from '../../net/service.ts';
import { Replay } from '../../replay/service.ts';
import type { MenuItem } from '../../widgets/menu.ts';
import type { Dropped } from '../dropped.ts';
import { startOf } from '../replay/start.ts';
import type { Session } from '../session.ts';
import type { Manifest, Revision } from '../stage/manifest.ts';
import type { Tool } from '../ui/toolbar.ts';
import type { Draft } from './files/drafts.ts';
import type { Workbench } from './workbench.ts';

export interface EditingHost {
  readonly manifest: Manifest;
  viewerTools(): MenuItem[];
  present(): void;
  fail(title: string, error: unknown): void;
  /** Opens a world with nothing in it. A room has no need of these two. */
  openEmpty?(): Promise<void>;
  onSaved?(): void;
}

interface Scene {
  session: Session;
  title: string;
  camera: Node | null;
  draft: Draft | undefined;
}

/** The way into the workbench, whose code is fetched when it is first opened. It stays open from one scene to the next. */
export class Editing {
  readonly tool: Tool = {
    icon: 'edit',
    label: 'Edit',
    key: 'Y',
    always: true,
    offered: () => this.#isAllowed,
    run: () => void this.open(),
  };
  workbench: Workbench | undefined;
  readonly #host: EditingHost;
  readonly #pageId = Math.random().toString(36).slice(2);
  /** What the command served when the page came, which its drafts go by. */
  readonly #firstTitle: string;
  #scene: Scene | undefined;

  constructor(host: EditingHost) {
    this.#host = host;
    this.#firstTitle = host.manifest.title;
  }

  get isOpen(): boolean {
    return this.workbench?.isOpen ?? false;
  }

  get #isAllowed(): boolean {
    const session = this.#scene?.session;
    if (session?.headset?.mode || session?.engine.extensions(Replay).length) return false;
    return !this.#host.manifest.room || session?.engine.extensions(Net).at(-1)?.me?.role === 'host';
  }

  /** Call it before the scene runs. What a script builds may live in its closures too, so that is not reset. */
  attach(session: Session, title: string, { resets = false, draft }: { resets?: boolean; draft?: Draft } = {}): void {
    const { chosen } = session.engine.observer;
    const camera = chosen && isAuthored(chosen) ? chosen : null;
    if (resets) starts.set(session.engine, startOf(session.engine));
    this.#scene = { session, title, camera, draft };
    session.engine.on('late', () => this.#isAllowed || this.workbench?.close(), { source: 'viewer' });
  }

  /** Call it before the scene is disposed of. Returns whether the workbench was open. */
  detach(): boolean {
    const { isOpen } = this;
    this.workbench?.dispose();
    this.workbench = this.#scene = undefined;
    return isOpen;
  }

  async open(): Promise<void> {
    try {
      const [code] = await Promise.all([import('./workbench.ts'), this.#scene ? undefined : this.#host.openEmpty?.()]);
      if (!this.#scene) return;
      this.workbench ??= this.#make(code, this.#scene);
      this.workbench.open();
    } catch (error) {
      this.#host.fail('Could not start editing', error);
    }
  }

  #make(code: typeof import('./workbench.ts'), { session, title, camera, draft }: Scene): Workbench {
    const { manifest, viewerTools, present, onSaved = () => {} } = this.#host;
    const local = {
      session,
      manifest,
      title,
      camera,
      onSaved,
      pageId: this.#pageId,
      restored: draft,
      draftTitle: draft?.title ?? this.#firstTitle,
    };
    return new code.Workbench({
      ...{ session, viewerTools, load: manifest.load },
      filing: (shell, editor) =>
        manifest.room
          ? new code.RoomFiling(shell, session.engine.get(Net), title)
          : new code.LocalFiling(shell, editor, local),
      present: () => {
        this.workbench?.close();
        present();
      },
    });
  }

  /** Returns whether the workbench has taken the files. */
  drop(files: Promise<Dropped>, at: { x: number; y: number }): boolean {
    if (this.isOpen) this.workbench?.drop(files, at);
    return this.isOpen;
  }

  async mayLeave(): Promise<boolean> {
    return (await this.workbench?.mayLeave()) ?? true;
  }

  /** Whether the scene on show stays although its files have changed: by this page's own save, or under unsaved edits. */
  holds({ saver }: Revision, reopen: () => void): boolean {
    const { workbench } = this;
    if (saver === this.#pageId || workbench?.filing.isBusy) return true;
    if (workbench?.filing.isDirty) workbench.offerReopening(reopen);
    return workbench?.filing.isDirty ?? false;
  }
}
