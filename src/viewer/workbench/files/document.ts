import { CycloramaError } from '../../../core/errors.ts';
import type { Editor } from '../../../edit/editor.ts';
import { isAuthored } from '../../../edit/nodes.ts';
import type { Origin, OriginFile } from '../../../files/origin.ts';
import { baseName, folderOf } from '../../../files/sources/paths.ts';
import { type Engine, type Node, PrefabInstance } from '../../../index.ts';
import type { OutputFile } from '../../../saving/output.ts';
import { worldNameProblem } from '../../../saving/world/file-name.ts';
import { writeWorld } from '../../../saving/world/write.ts';
import type { Manifest } from '../../stage/manifest.ts';
import type { Identity } from './drafts.ts';
import { diskPathOf, homeOf, placeOf } from './places.ts';

export interface DocumentOptions {
  manifest: Manifest;
  /** Tells this page's saves from others'. */
  pageId: string;
  /** The scene's own, which it is to open from again. */
  camera: Node | null;
  /** Of the draft that the world came from. */
  restored?: Identity;
}

export async function blobOf({ chunks }: OutputFile): Promise<Blob> {
  const pieces: Blob[] = [];
  for await (const chunk of chunks()) pieces.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  return new Blob(pieces);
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
  #saved: unknown;

  constructor(editor: Editor<Engine>, options: DocumentOptions) {
    const roots = editor.world.roots.filter(isAuthored);
    const prefab = roots.length === 1 && !options.restored ? roots[0].get(PrefabInstance)?.prefab : undefined;
    this.#editor = editor;
    this.#options = options;
    this.#origin = prefab?.needs && prefab.origin;
    this.#saved = options.restored ? undefined : editor.mark();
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
    const { camera, manifest } = this.#options;
    const locate = (file: OriginFile): string | undefined => (file === this.#origin ? target : placeOf(file));
    const options = { locate, root: diskPathOf(homeOf(manifest).root), camera: camera ?? undefined };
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

  async #put(file: OutputFile, over?: string): Promise<Response> {
    const headers = { 'X-Saver': this.#options.pageId, ...(over && { 'If-Match': `"${over}"` }) };
    return this.#ask(file.name, { method: 'PUT', headers, body: await blobOf(file) });
  }

  async #ask(name: string, request?: RequestInit): Promise<Response> {
    const reply = await fetch(`save/${name.split('/').map(encodeURIComponent).join('/')}`, request).catch((cause) => {
      const remedy = 'Start `cyclorama view` again, and save once more. Your work is still here.';
      throw new CycloramaError('no-server', 'nothing was saved: the command that serves this page does not answer', {
        remedy,
        cause,
      });
    });
    if (reply.ok || reply.status === 412) return reply;
    throw new CycloramaError('write-failed', 'nothing was saved', { remedy: await reply.text() });
  }
}
