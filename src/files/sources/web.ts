import { CycloramaError } from '../../core/errors.ts';
import { asFolder, decodePercents, folderOf } from './paths.ts';
import type { Place } from './references.ts';
import { type ByteStream, peek } from './stream.ts';

/** Against the page's address, as `fetch` would. */
export function webAddress(address: string | URL): URL {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (URL.canParse(address, base)) return new URL(address, base);
  throw new CycloramaError('file-missing', 'not a valid address', { file: String(address), remedy: 'Check it.' });
}

export async function streamFromWeb(url: URL, name: string, signal: AbortSignal): Promise<ByteStream> {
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

export function webPlace(url: URL, root: URL | undefined, signal: AbortSignal): Place<ByteStream> {
  const path = decodePercents(url.pathname);
  const roots = [folderOf(path)];
  if (root?.origin === url.origin) roots.unshift(asFolder(decodePercents(root.pathname)));
  return {
    path,
    roots,
    origin: url.origin,
    async find(folder, relative) {
      // A server cannot be asked for a listing, so lower case is the one other spelling tried.
      for (const spelling of new Set([relative, relative.toLowerCase()])) {
        const address = new URL(url.origin + (folder + spelling).split('/').map(encodeStep).join('/'));
        try {
          return await streamFromWeb(address, relative, signal);
        } catch (error) {
          // Object stores answer 403 for what they lack, so any answer counts as "not here".
          if (!(error instanceof CycloramaError)) throw error;
        }
      }
    },
  };
}

/** Leaves what is legal in a path, such as the `@` of Vite's `/@fs/`, since servers match on it. */
function encodeStep(step: string): string {
  return encodeURI(step).replace(/[?#]/g, encodeURIComponent);
}
