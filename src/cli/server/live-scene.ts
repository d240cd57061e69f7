import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { Survey } from '../../files/serving.ts';
import type { Revision } from '../../viewer/stage/manifest.ts';
import { rootFor, type Scene } from '../scenes.ts';
import { Mount, SCRIPT_FILES } from './mount.ts';
import { namesFile, namesFolder, stringPieces, wholeStrings } from './named-files.ts';
import { PageCode, type PageName } from './page-code.ts';
import { type Probe, stampOf, Watcher } from './watcher.ts';

const SCRIPT = /\.(m?[jt]s|py)$/i;

/** The code and the files of some scenes, kept as they are on disk. */
export class LiveScene {
  code!: PageCode;
  /** One for each model or folder, and one that the scripts share. */
  mounts = new Map<string, Mount>();
  /** Those of the scenes that a saved world has taken the place of. */
  readonly earlier: Mount[] = [];
  revision: Revision = { run: crypto.randomUUID(), count: 0 };
  readonly #page: PageName;
  readonly #scripts: Scene[];
  #models: Scene[];
  readonly #survey: Survey;
  readonly #watcher = new Watcher(() => this.#renew());
  /** For the files of scripts, which are swapped into the running world. */
  readonly #scriptWatcher = new Watcher(async () =>
    this.#tell({ ...this.revision, edits: (this.revision.edits ?? 0) + 1 }),
  );
  readonly #fileWatcher = {
    add: (key: string, probe?: Probe): Promise<void> =>
      (SCRIPT.test(key) && existsSync(key) ? this.#scriptWatcher : this.#watcher).add(key, probe),
  };
  readonly #listeners = new Set<(revision: Revision) => void>();
  #builtFrom = '';
  #hasLibrary: boolean;
  /** The page whose save is being taken in. */
  #saver: string | undefined;

  private constructor(page: PageName, scenes: Scene[], survey: Survey, allowScripts: boolean) {
    this.#hasLibrary = allowScripts;
    this.#page = page;
    this.#scripts = scenes.filter(({ kind }) => kind === 'script');
    this.#models = scenes.filter(({ kind }) => kind !== 'script');
    this.#survey = survey;
  }

  /** Throws if a script does not compile. */
  static async open(page: PageName, scenes: Scene[], survey: Survey, allowScripts = false): Promise<LiveScene> {
    const live = new LiveScene(page, scenes, survey, allowScripts);
    await live.#build();
    live.#mount();
    return live;
  }

  /** Takes in what has changed since the last look. */
  async refresh(): Promise<void> {
    await this.#watcher.flush();
    await this.#scriptWatcher.flush();
    // A page that has swapped its scripts goes on with its bundle, which is built again only for the next.
    if (!this.revision.failure && this.#builtFrom !== (await this.#sourceStamps())) await this.#renew();
    this.#mount();
  }

  /** A page has written a world file, which becomes the scene. */
  async saved(saver: string, world: Scene): Promise<void> {
    const isNew = this.#models.length !== 1 || resolve(this.#models[0].path) !== resolve(world.path);
    if (isNew) this.earlier.push(...this.mounts.values());
    this.#models = [world];
    this.#saver = saver;
    const { count } = this.revision;
    await this.#watcher.add(resolve(world.path));
    await this.#watcher.flush();
    if (this.revision.count === count) await this.#renew();
    this.#saver = undefined;
  }

  watchScript(path: string): Promise<void> {
    return this.#scriptWatcher.add(resolve(path));
  }

  /** Tells the present revision and each later one, until the function returned is called. */
  follow(listener: (revision: Revision) => void): () => void {
    const releases = [this.#watcher.hold(), this.#scriptWatcher.hold()];
    this.#listeners.add(listener);
    listener(this.revision);
    return () => {
      for (const release of releases) release();
      this.#listeners.delete(listener);
    };
  }

  async #sourceStamps(): Promise<string> {
    return String(await Promise.all(this.code.sources.map(stampOf)));
  }

  async #build(): Promise<void> {
    // Taken first, so that a save during the build is not thought to be in it.
    const stamps = this.code ? await this.#sourceStamps() : undefined;
    this.code = await PageCode.build(this.#page, this.#scripts, this.#hasLibrary, this.#survey.usesCache);
    if (this.#page === 'viewer' && !this.#hasLibrary && this.code.scriptModules.size > 0) {
      this.#hasLibrary = true;
      this.code = await PageCode.build(this.#page, this.#scripts, true, this.#survey.usesCache);
    }
    const swapped = new Set(this.code.scriptModules.values());
    for (const file of this.code.sources) await (swapped.has(file) ? this.#scriptWatcher : this.#watcher).add(file);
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
    this.#tell({ ...this.revision, count: this.revision.count + 1, failure, saver: this.#saver });
  }

  #tell(revision: Revision): void {
    this.revision = revision;
    for (const listener of this.#listeners) listener(revision);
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
      const mount = new Mount(path, this.#survey, this.#fileWatcher, (wanted) => (wanted === path ? root : undefined));
      mount.add(path, [root, kind === 'folder' ? path : dirname(path)]);
      mounts.set(String(index), mount);
    }
    if (this.#scripts.length > 0) mounts.set(SCRIPT_FILES, this.#scriptsMount());
    this.mounts = mounts;
  }

  #scriptsMount(): Mount {
    const { usersText } = this.code;
    const [pieces, strings] = [stringPieces(usersText), wholeStrings(usersText)];
    return new Mount(this.#scripts[0].path, this.#survey, this.#fileWatcher, (wanted, root, isFolder) => {
      const script = this.#scripts.find((each) =>
        isFolder ? namesFolder(each, strings, wanted) : namesFile(each, pieces, wanted),
      );
      return script && (root ?? rootFor(script, wanted, isFolder));
    });
  }
}
