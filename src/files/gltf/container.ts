import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '../../core/errors.ts';
import { type Faults, quote } from '../faults.ts';
import { Entry } from './entry.ts';

export interface Container {
  format: 'gltf' | 'glb';
  root: Entry;
  /** A GLB's own buffer. */
  binary?: Uint8Array;
}

const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const AS_VERSION_2 = 'Export it as glTF 2.0.';

/** Tells GLB from JSON by content, since either turns up under the other's extension. */
export function openContainer(bytes: Uint8Array, faults: Faults): Container {
  if (bytes.length === 0) throw faults.truncated('byte 0', 'it is empty');
  const isBinary = 'glTF'.startsWith(String.fromCharCode(...bytes.subarray(0, 4)));
  const { json, binary } = isBinary ? splitChunks(bytes, faults) : { json: bytes, binary: undefined };
  const root = new Entry(parseJson(json, faults), '', faults);
  if (!root.has('asset')) throw faults.malformed('asset', 'is missing, so this JSON is not glTF');
  const version = String(root.child('asset').json.version);
  if (!/^2(\.|$)/.test(version))
    throw faults.unsupported('asset.version', `glTF ${quote(version)} is not read`, AS_VERSION_2);
  return { format: isBinary ? 'glb' : 'gltf', root, binary };
}

function splitChunks(bytes: Uint8Array, faults: Faults): { json: Uint8Array; binary?: Uint8Array } {
  const end = `byte ${bytes.length}`;
  if (bytes.length < HEADER_BYTES) throw faults.truncated(end, 'it ends inside its header');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint32(4, true);
  if (version !== 2) throw faults.unsupported('byte 4', `GLB version ${version} is not read`, AS_VERSION_2);
  const length = view.getUint32(8, true);
  if (length > bytes.length) throw faults.truncated(end, `its header promises ${length} bytes`);
  let json: Uint8Array | undefined;
  let binary: Uint8Array | undefined;
  for (let at = HEADER_BYTES; at + 8 <= length; ) {
    const chunkEnd = at + 8 + view.getUint32(at, true);
    if (chunkEnd > bytes.length) throw faults.malformed(`byte ${at}`, 'a chunk runs past the end of the file');
    const type = view.getUint32(at + 4, true);
    if (type === JSON_CHUNK) json ??= bytes.subarray(at + 8, chunkEnd);
    else if (type === BINARY_CHUNK) binary ??= bytes.subarray(at + 8, chunkEnd);
    at = chunkEnd;
  }
  if (!json) throw faults.malformed(`byte ${HEADER_BYTES}`, 'there is no JSON chunk');
  return { json, binary };
}

function parseJson(bytes: Uint8Array, faults: Faults): unknown {
  faults.limit('textBytes', bytes.length);
  const whole = legacyHookDecode(bytes);
  // Some exporters pad with zeros in place of spaces.
  let length = whole.length;
  while (length > 0 && whole.charCodeAt(length - 1) <= 32) length--;
  const text = whole.slice(0, length);
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    const stated = /position (\d+)/.exec(message)?.[1];
    if (/end of (JSON|data)|EOF/.test(message) || Number(stated) >= text.length) {
      throw faults.truncated(lineAt(text, text.length), 'its JSON does not end');
    }
    const position = stated === undefined ? positionOfExcerpt(text, message) : Number(stated);
    const problem = message.replace(/( in JSON)? at position.*| is not valid JSON$/s, '');
    throw faults.malformed(position < 0 ? 'JSON' : lineAt(text, position), `not valid JSON (${problem})`, error);
  }
}

/** For a stray token V8 gives no position, but quotes the ten characters on each side of it. */
function positionOfExcerpt(text: string, message: string): number {
  const [, dots, excerpt] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message) ?? [];
  if (excerpt === undefined) return -1;
  return dots ? text.indexOf(excerpt) + 10 : 0;
}

function lineAt(text: string, position: number): string {
  let line = 1;
  let start = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < position; at = text.indexOf('\n', start)) {
    line++;
    start = at + 1;
  }
  return `line ${line}, column ${position - start + 1}`;
}
