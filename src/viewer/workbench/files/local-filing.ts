import type { Editor } from '../../../edit/editor.ts';
import type { Engine } from '../../../index.ts';
import { WORLD_EXTENSION, worldNameProblem, worldStem } from '../../../saving/world/file-name.ts';
import { notify } from '../../../widgets/actions.ts';
import { download, element } from '../../../widgets/dom.ts';
import { problemOf } from '../../../widgets/words.ts';
import { saveScene } from '../../save.ts';
import type { Session } from '../../session.ts';
import { ask } from '../dialog.ts';
import { Autosave } from './autosave.ts';
import { type DocumentOptions, WorldDocument } from './document.ts';
import type { Filing } from './filing.ts';
import { homeOf } from './places.ts';

export interface LocalFilingOptions extends DocumentOptions {
  session: Session;
  /** That of what is on show, and that which its draft is kept under. */
  title: string;
  draftTitle: string;
  /** The command now serves the saved file. */
  onSaved(): void;
}

/** Saves by way of the command, asking whatever the user has to decide. */
export class LocalFiling implements Filing {
  readonly #shell: HTMLElement;
  readonly #editor: Editor<Engine>;
  readonly #options: LocalFilingOptions;
  readonly #document: WorldDocument;
  readonly #autosave: Autosave;

  constructor(shell: HTMLElement, editor: Editor<Engine>, options: LocalFilingOptions) {
    const { manifest, title, draftTitle } = options;
    const failed = (error: unknown): void =>
      notify(shell, `Unsaved work will not outlast this tab. ${problemOf(error)}`, 'alert');
    this.#shell = shell;
    this.#editor = editor;
    this.#options = options;
    this.#document = new WorldDocument(editor, options);
    this.#autosave = new Autosave(editor, this.#document, {
      manifest,
      title: draftTitle,
      shown: title,
      restored: options.restored?.id,
      failed,
    });
  }

  get title(): string {
    return this.#document.identity.name ?? this.#options.title;
  }

  get isDirty(): boolean {
    return this.#document.isDirty;
  }

  get isBusy(): boolean {
    return this.#document.busy > 0;
  }

  save(): Promise<boolean> {
    const { name } = this.#document.identity;
    return name ? this.#saveUnder(name) : this.saveAs();
  }

  async saveAs(): Promise<boolean> {
    const { manifest } = this.#options;
    if (!manifest.home) return this.#download();
    const input = element('input', { 'aria-label': 'Name', spellcheck: 'false' });
    input.value =
      this.title === manifest.title && !this.#document.identity.name ? homeOf(manifest).stem : worldStem(this.title);
    const name = (): string => input.value.trim().replace(/\.world\.json$/i, '') + WORLD_EXTENSION;
    const code =
      manifest.scripts.length > 0 ? " It will hold what the script has built, but not the script's code." : '';
    const answer = await ask(this.#shell, {
      title: 'Save the world',
      text: `A world file goes into ${this.#document.folder}, with copies of what you have dropped.${code}`,
      answers: ['Cancel', 'Save'],
      field: { input, problem: () => worldNameProblem(name()) },
    });
    return answer === 'Save' && this.#saveUnder(name());
  }

  async #saveUnder(name: string, over?: string): Promise<boolean> {
    if (!this.#options.manifest.home) return this.#download();
    const inTheWay = await this.#document.save(name, over);
    if (inTheWay === undefined) {
      this.#options.onSaved();
      return this.#finish(`Saved ${name}`);
    }
    const isOurs = name === this.#document.identity.name;
    const answer = await ask(this.#shell, {
      title: isOurs ? `${name} has changed on disk` : `${name} is there already`,
      text: isOurs
        ? 'Something else has written it since you opened it. Replacing it loses those changes.'
        : 'Replacing it loses what it holds.',
      answers: ['Cancel', 'Replace it', 'Use another name'],
    });
    return answer === 'Replace it' ? this.#saveUnder(name, inTheWay) : answer === 'Use another name' && this.saveAs();
  }

  async #download(): Promise<boolean> {
    const { session, title } = this.#options;
    this.#editor.run.reset();
    const [name, file] = await saveScene(session, title, WORLD_EXTENSION);
    download(name, file);
    this.#document.settle();
    return this.#finish(`Only the machine that runs the viewer may save there, so ${name} was downloaded.`);
  }

  async #finish(news: string): Promise<true> {
    this.#autosave.outdate();
    await this.#autosave.flush();
    notify(this.#shell, news);
    return true;
  }

  discard(): Promise<void> {
    this.#document.settle();
    return this.#autosave.discard();
  }

  dispose(): void {
    this.#autosave.dispose();
  }
}
