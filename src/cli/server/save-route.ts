import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CycloramaError } from '../../core/errors.ts';
import { LIMITS } from '../../files/limits.ts';
import { writeAll } from '../../saving/disk.ts';
import { worldNameProblem } from '../../saving/world/file-name.ts';
import { isInside } from '../scenes.ts';
import { isForwarded, type Reply, refusal } from './http.ts';

/** Where a save puts the files that came from elsewhere. */
const COPY = /^files\/[\da-f]{12}(\/(?!\.\.?(\/|$))[^/\\:\0]+)+$/;

/** Whether a request comes from a browser on this machine, and not through a proxy. */
export function isLocal(request: IncomingMessage): boolean {
  const { remoteAddress, localAddress } = request.socket;
  return remoteAddress === localAddress && !isForwarded(request);
}

/** Undefined if there is no such file. */
async function hashOf(path: string): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Takes a world file, and the copies that it needs, into one folder. */
export class SaveRoute {
  readonly #folder: string;
  readonly #onWorld: (path: string, saver: string) => Promise<void>;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(folder: string, onWorld: (path: string, saver: string) => Promise<void>) {
    this.#folder = folder;
    this.#onWorld = onWorld;
  }

  /** `PUT` writes, over a file only if `If-Match` has its hash. Any other method only asks whether the file is there. */
  async answer(name: string, request: IncomingMessage): Promise<Reply> {
    const isCopy = COPY.test(name);
    const problem = isCopy ? undefined : worldNameProblem(name);
    if (problem) return refusal(403, problem);
    const path = join(this.#folder, name);
    if (!(await this.#holds(path))) return refusal(403, `${name} is a link that leads out of the scene's folder.`);
    if (request.method !== 'PUT') return refusal(200, String(existsSync(path)));
    const limit = isCopy ? LIMITS.streamedFileBytes : LIMITS.textBytes;
    if (!(Number(request.headers['content-length']) <= limit))
      return refusal(413, `Its length must be given, and be at most ${limit.toLocaleString('en-US')} bytes.`);
    const reply = this.#turn.then(() => this.#write(path, isCopy, request));
    this.#turn = reply.catch(() => {});
    return reply;
  }

  async #holds(path: string): Promise<boolean> {
    let known = path;
    while (!existsSync(known)) known = dirname(known);
    return isInside(await realpath(this.#folder), await realpath(known));
  }

  async #write(path: string, isCopy: boolean, request: IncomingMessage): Promise<Reply> {
    const { 'if-match': expected, 'x-saver': saver = '' } = request.headers;
    const written = createHash('sha256');
    let found: string | undefined;
    async function* chunks(): AsyncIterable<Uint8Array> {
      for await (const chunk of request) {
        written.update(chunk);
        yield chunk;
      }
      // As late as can be, so that next to no change falls between the look and the renaming.
      found = await hashOf(path);
      if (found !== undefined && (isCopy || expected !== `"${found}"`))
        throw new CycloramaError('file-changed', 'it has changed', { remedy: '' });
    }
    try {
      await writeAll([{ path, chunks: chunks() }], undefined);
    } catch (error) {
      if ((error as CycloramaError).code === 'file-changed') return refusal(412, found as string);
      throw error;
    }
    if (!isCopy) await this.#onWorld(path, String(saver));
    return refusal(200, written.digest('hex'));
  }
}
