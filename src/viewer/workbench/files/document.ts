import { CycloramaError } from '../../../core/errors.ts';
import type { Editor } from '../../../edit/editor.ts';
import { isAuthored } from '../../../edit/nodes.ts';
import type { Origin, OriginFile } from '../../../files/origin.ts';
import { baseName, folderOf } from '../../../files/sources/paths.ts';
import { type Engine, type Node, PrefabInstance } from '../../../index.ts';
import type { OutputFile } from '../../../saving/output.ts';
import { worldNameProblem } from '../../../saving/world/file-name.ts';
import { writeWorld } from '../../../saving/world/write.ts';
import { fetchManifest } from '../../served-scene.ts';
import type { Manifest } from '../../stage/manifest.ts';
import { startingViewOf } from '../views.ts';
import type { Draft, Identity } from './drafts.ts';
import { diskPathOf, homeOf, placeOf } from './places.ts';

export interface DocumentOptions {
  manifest: Manifest;
  /** Tells this page's saves from others'. */
  pageId: string;
  /** The scene's own, which it is to open from again. */
  camera: Node | null;
  /** The draft that the world came from. */
  restored?: Draft;
}

export async function blobOf({ chunks }: OutputFile): Promise<Blob> {
  const pieces: Blob[] = [];
  for await (const chunk of chunks()) pieces.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  return new Blob(pieces);
}

function noServer(cause: unknown): never {
  throw new CycloramaError('no-server', 'nothing was saved: the command that serves this page does not answer', {
    remedy: 'Start `cyclorama view` again, and save once more. Your work is still here.',
    cause,
  });
}

/** A world that is being edited, as a file in the scene's folder. */
export class WorldDocument {
  identity: Identity;
  /** Saves that are under way. */
  busy = 0;
  readonly #editor: Editor<Engine>;
  readonly #options: DocumentOptions;
  /** The world file that is open, whose nodes are written out and not referred to. */
  readonly #origin: Origin | undefined;
  readonly #known: Promise<unknown>;
  /** What was dropped goes by the write that first met it, so that a later drop does not have it copied anew. */
  readonly #batches = new WeakMap<OriginFile, object>();
  #saved: unknown;

  constructor(editor: Editor<Engine>, options: DocumentOptions) {
    const roots = editor.world.roots.filter(isAuthored);
    const prefab = roots.length === 1 && !options.restored ? roots[0].get(PrefabInstance)?.prefab : undefined;
    this.#editor = editor;
    this.#options = options;
    this.#origin = prefab?.needs && prefab.origin;
    this.#saved = options.restored ? undefined : editor.firstMark;
    const place = (this.#origin && placeOf(this.#origin)) ?? '';
    const isInHome = folderOf(place) === this.folder && !worldNameProblem(baseName(place));
    const identity: Identity = { ...options.restored, ...(isInHome && { name: baseName(place) }) };
    this.identity = { name: identity.name, hash: identity.hash };
    // With no hash, a save asks before it replaces anything.
    this.#known = Promise.allSettled([isInHome && this.#origin?.hash().then((hash) => (this.identity.hash ??= hash))]);
  }

  get folder(): string {
    return diskPathOf(homeOf(this.#options.manifest).folder);
  }

  get isDirty(): boolean {
    return !this.#editor.isAt(this.#saved);
  }

  /** Takes the world as it is for saved, as after a download. */
  settle(): void {
    this.#saved = this.#editor.mark();
  }

  /** The world at rest, as a file at `target` with the copies that it needs before it. The world is read at once. */
  async write(target: string, warn: (code: string, message: string) => void = () => {}): Promise<OutputFile[]> {
    const { engine, run } = this.#editor;
    const { manifest } = this.#options;
    const camera = startingViewOf(engine.world) ?? this.#options.camera;
    const locate = (file: OriginFile): string | undefined => (file === this.#origin ? target : placeOf(file));
    const batch = {};
    const batchOf = (origin: OriginFile): unknown =>
      this.#batches.get(origin) ?? this.#batches.set(origin, batch).get(origin);
    const options = { locate, batchOf, root: diskPathOf(homeOf(manifest).root), camera: camera ?? undefined };
    const [files] = await Promise.all([run.atRest(() => writeWorld({ engine, target, options, warn })), this.#known]);
    return files;
  }

  /**
   * Writes over a file only if it has the hash `over`, which is that of the document's own file unless given. Otherwise it
   * resolves to the hash of the file that is in the way.
   */
  async save(name: string, over?: string): Promise<string | undefined> {
    const { reporter } = this.#editor.engine;
    const mark = this.#editor.mark();
    this.busy++;
    try {
      const files = await this.write(this.folder + name, (code, message) => reporter.warn(code, message, 'saving'));
      const world = files.pop() as OutputFile;
      await this.#checkFolder();
      for (const copy of files) if ((await (await this.#ask(copy.name)).text()) !== 'true') await this.#put(copy);
      const reply = await this.#put(world, over ?? (name === this.identity.name ? this.identity.hash : undefined));
      const hash = await reply.text();
      if (!reply.ok) return hash;
      [this.identity, this.#saved] = [{ name, hash }, mark];
      return undefined;
    } finally {
      this.busy--;
    }
  }

  /** The command may have been started again at this address for another folder, where the file's references would not hold. */
  async #checkFolder(): Promise<void> {
    const { home } = await fetchManifest().catch(noServer);
    if (home && diskPathOf(home.folder) === this.folder) return;
    throw new CycloramaError('write-failed', 'nothing was saved: the command now serves another folder', {
      remedy: `Start \`cyclorama view\` again for the scene in ${this.folder}, and save once more. Your work is still here.`,
    });
  }

  async #put(file: OutputFile, over?: string): Promise<Response> {
    const headers = { 'X-Saver': this.#options.pageId, ...(over && { 'If-Match': `"${over}"` }) };
    return this.#ask(file.name, { method: 'PUT', headers, body: await blobOf(file) });
  }

  async #ask(name: string, request?: RequestInit): Promise<Response> {
    const reply = await fetch(`save/${name.split('/').map(encodeURIComponent).join('/')}`, request).catch(noServer);
    if (reply.ok || reply.status === 412) return reply;
    throw new CycloramaError('write-failed', 'nothing was saved', { remedy: await reply.text() });
  }
}
