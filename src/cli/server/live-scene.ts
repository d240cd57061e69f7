import { dirname, resolve } from 'node:path';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Survey } from '../../files/serving.ts';
import type { Revision } from '../../viewer/stage/manifest.ts';
import { rootFor, type Scene } from '../scenes.ts';
import { Mount, SCRIPT_FILES } from './mount.ts';
import { namesFile, namesFolder, stringPieces, wholeStrings } from './named-files.ts';
import { PageCode, type PageName } from './page-code.ts';
import { stampOf, Watcher } from './watcher.ts';

/** The code and the files of some scenes, kept as they are on disk. */
export class LiveScene {
  code!: PageCode;
  /** One for each model or folder, and one that the scripts share. */
  mounts = new Map<string, Mount>();
  revision: Revision = { run: crypto.randomUUID(), count: 0 };
  readonly #page: PageName;
  readonly #scripts: Scene[];
  readonly #models: Scene[];
  readonly #survey: Survey;
  readonly #watcher = new Watcher(() => this.#renew());
  readonly #listeners = new Set<(revision: Revision) => void>();
  #builtFrom = '';

  private constructor(page: PageName, scenes: Scene[], survey: Survey) {
    this.#page = page;
    this.#scripts = scenes.filter(({ kind }) => kind === 'script');
    this.#models = scenes.filter(({ kind }) => kind !== 'script');
    this.#survey = survey;
  }

  /** Throws if a script does not compile. */
  static async open(page: PageName, scenes: Scene[], survey: Survey): Promise<LiveScene> {
    const live = new LiveScene(page, scenes, survey);
    await live.#build();
    live.#mount();
    return live;
  }

  /** Takes in what has changed since the last look. */
  async refresh(): Promise<void> {
    await this.#watcher.flush();
    this.#mount();
  }

  /** Tells the present revision and each later one, until the function returned is called. */
  follow(listener: (revision: Revision) => void): () => void {
    const release = this.#watcher.hold();
    this.#listeners.add(listener);
    listener(this.revision);
    return () => {
      release();
      this.#listeners.delete(listener);
    };
  }

  async #sourceStamps(): Promise<string> {
    return String(await Promise.all(this.code.sources.map(stampOf)));
  }

  async #build(): Promise<void> {
    // Taken first, so that a save during the build is not thought to be in it.
    const stamps = this.code ? await this.#sourceStamps() : undefined;
    this.code = await PageCode.build(this.#page, this.#scripts);
    for (const file of this.code.sources) await this.#watcher.add(file);
    this.#builtFrom = stamps ?? (await this.#sourceStamps());
  }

  async #renew(): Promise<void> {
    let failure: string | undefined;
    try {
      if (this.revision.failure || this.#builtFrom !== (await this.#sourceStamps())) await this.#build();
      this.#mount();
    } catch (error) {
      failure = messageOf(error);
      if (error instanceof CycloramaError && error.file) await this.#awaitRepair(resolve(error.file));
    }
    this.revision = { run: this.revision.run, count: this.revision.count + 1, failure };
    for (const listener of this.#listeners) listener(this.revision);
  }

  /** The file at fault may be a new import, or may import one that is yet to be made beside it. */
  async #awaitRepair(file: string): Promise<void> {
    const folder = dirname(file);
    let stamp = await stampOf(folder);
    await this.#watcher.add(file);
    await this.#watcher.add(`repair ${folder}`, async () => {
      if (this.revision.failure) stamp = await stampOf(folder);
      return stamp;
    });
  }

  #mount(): void {
    const mounts = new Map<string, Mount>();
    for (const [index, { kind, root, ...scene }] of this.#models.entries()) {
      const path = resolve(scene.path);
      const mount = new Mount(path, this.#survey, this.#watcher, (wanted) => (wanted === path ? root : undefined));
      mount.add(path, [root, kind === 'folder' ? path : dirname(path)]);
      mounts.set(String(index), mount);
    }
    if (this.#scripts.length > 0) mounts.set(SCRIPT_FILES, this.#scriptsMount());
    this.mounts = mounts;
  }

  #scriptsMount(): Mount {
    const { usersText } = this.code;
    const [pieces, strings] = [stringPieces(usersText), wholeStrings(usersText)];
    return new Mount(this.#scripts[0].path, this.#survey, this.#watcher, (wanted, root, isFolder) => {
      const script = this.#scripts.find((each) =>
        isFolder ? namesFolder(each, strings, wanted) : namesFile(each, pieces, wanted),
      );
      return script && (root ?? rootFor(script, wanted, isFolder));
    });
  }
}
