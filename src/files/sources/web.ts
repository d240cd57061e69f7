import { CycloramaError } from '../../core/errors.ts';
import { Faults } from '../faults.ts';
import { asFolder, baseName, decodePercents, folderOf, isHidden } from './paths.ts';
import type { Place, Stored } from './place.ts';
import { type ByteStream, peek, readAll } from './stream.ts';

/** Against the page's address, as `fetch` would. */
export function webAddress(address: string | URL): URL {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (URL.canParse(address, base)) return new URL(address, base);
  throw new CycloramaError('file-missing', 'not a valid address', { file: String(address), remedy: 'Check it.' });
}

async function streamFromWeb(url: URL, name: string, signal: AbortSignal): Promise<ByteStream> {
  const response = await fetch(url, { signal });
  if (!response.ok) {
    await response.body?.cancel();
    const code = response.status === 404 ? 'file-missing' : 'file-unreadable';
    const problem = `the server answered ${response.status} ${response.statusText}`.trim();
    throw new CycloramaError(code, problem, { file: name, remedy: 'Check the address.' });
  }
  const body = response.body?.getReader();
  const length = response.headers.get('content-length');
  const stream: ByteStream = {
    size: length && !response.headers.has('content-encoding') ? Number(length) : undefined,
    async read() {
      const chunk = (await body?.read())?.value;
      // A view into a larger buffer may share it with chunks still to come.
      return chunk && chunk.length < chunk.buffer.byteLength ? new Uint8Array(chunk) : chunk;
    },
    close: async () => body?.cancel().catch(() => {}),
  };
  if (!response.headers.get('content-type')?.startsWith('text/html')) return stream;
  return refuseWebPage(stream, name);
}

/** Development servers answer for any missing file with their index page. Others merely mislabel models. */
async function refuseWebPage(source: ByteStream, name: string): Promise<ByteStream> {
  const { head, stream } = await peek(source, 256);
  if (!/^\s*<(!doctype html|html|head|script|meta|!--)/i.test(new TextDecoder().decode(head))) return stream;
  await stream.close();
  const remedy = 'Check the address; in a Vite project, put the file in public/.';
  throw new CycloramaError('file-missing', 'the server sent a web page in its place', { file: name, remedy });
}

export function onWeb(url: URL, name: string): Stored {
  const hasPath = url.protocol !== 'data:' && url.protocol !== 'blob:';
  const path = hasPath ? decodePercents(url.pathname) : `/${baseName(name)}`;
  const file: Stored = { path, identity: url.href, open: (signal) => streamFromWeb(url, name, signal) };
  if (!hasPath) return file;
  return {
    ...file,
    address: url.href,
    list: path.endsWith('/') ? (signal) => listOnWeb(url, name, signal) : undefined,
  };
}

/** A server lists a folder by answering its address with a JSON array of relative paths, or of `{ path, size }`. */
async function listOnWeb(folder: URL, name: string, signal: AbortSignal): Promise<Stored[]> {
  const listed: unknown = await streamFromWeb(folder, name, signal)
    .then(async (stream) => JSON.parse(new TextDecoder().decode(await readAll(stream, name))))
    .catch((error) => {
      signal.throwIfAborted();
      if (error?.code === 'file-missing' && !error.message.includes('web page')) throw error;
    });
  const files = Array.isArray(listed) ? listed.map((each) => (typeof each === 'string' ? { path: each } : each)) : [{}];
  if (!files.every((file) => typeof file?.path === 'string')) {
    const remedy = 'Have it answer with a JSON array of relative paths, or load a zip of the folder.';
    throw new CycloramaError('file-unreadable', 'the server does not list this folder', { file: name, remedy });
  }
  new Faults(name).limit('entries', files.length);
  return files
    .filter(({ path }) => !path.split('/').some(isHidden))
    .map(({ path, size }) => ({
      ...onWeb(addressAt(folder, decodePercents(folder.pathname) + path), asFolder(name) + path),
      size: size > 0 ? Number(size) : undefined,
    }));
}

/** Finding a file on a server begins its download, which the first `open` takes over. */
export async function findOnWeb(url: URL, name: string, signal: AbortSignal): Promise<Stored> {
  const file = onWeb(url, name);
  let begun: ByteStream | undefined = await file.open(signal);
  const take = (): ByteStream | undefined => {
    const stream = begun;
    begun = undefined;
    return stream;
  };
  return { ...file, open: async (later) => take() ?? file.open(later), release: async () => take()?.close() };
}

export function webPlace(url: URL, root?: URL): Place {
  const roots = [folderOf(decodePercents(url.pathname))];
  if (root?.origin === url.origin) roots.unshift(asFolder(decodePercents(root.pathname)));
  return {
    roots,
    origin: url.origin,
    async find(folder, relative, signal) {
      // Few servers can be asked for a listing, so lower case is the one other spelling tried.
      for (const spelling of new Set([relative, relative.toLowerCase()])) {
        try {
          return await findOnWeb(addressAt(url, folder + spelling), relative, signal);
        } catch (error) {
          // Object stores answer 403 for what they lack, so any answer counts as "not here".
          if (!(error instanceof CycloramaError)) throw error;
        }
      }
    },
  };
}

function addressAt(server: URL, path: string): URL {
  return new URL(server.origin + path.split('/').map(encodeStep).join('/'));
}

/** Leaves what is legal in a path, such as the `@` of Vite's `/@fs/`, since servers match on it. */
function encodeStep(step: string): string {
  return encodeURI(step).replace(/[?#]/g, encodeURIComponent);
}
