// Decodes one WebP or KTX2 file. Basis's script is put before this one, which is why the two need a thread.
import decodeWebp, { init } from '@jsquash/webp/decode.js';
import { messageOf } from '../../core/errors.ts';
import type { Pixels } from '../../scene/texture.ts';
import { parentPort } from '../worker/parent.ts';
import type { Decoded, ToDecode } from './threaded.ts';

interface Ktx2File {
  isValid(): boolean;
  isHDR(): boolean;
  getWidth(): number;
  getHeight(): number;
  startTranscoding(): boolean;
  transcodeImage(out: Uint8Array, level: 0, layer: 0, face: 0, format: number, ...rest: number[]): boolean;
}

declare function BASIS(module: {
  wasmBinary: Uint8Array;
}): Promise<{ initializeBasis(): void; KTX2File: new (bytes: Uint8Array) => Ktx2File }>;

const RGBA32 = 13;

async function webp({ bytes, wasm }: ToDecode): Promise<Pixels> {
  // Its declared types leave out the form that takes a module.
  await (init as (module: object) => Promise<void>)(await WebAssembly.compile(wasm as BufferSource));
  const { width, height, data } = await decodeWebp(new Uint8Array(bytes).buffer);
  return { width, height, data: new Uint8Array(data) };
}

async function ktx2({ bytes, wasm }: ToDecode): Promise<Pixels | undefined> {
  const basis = await BASIS({ wasmBinary: wasm });
  basis.initializeBasis();
  const file = new basis.KTX2File(bytes);
  if (!file.isValid()) throw new Error('it is not valid Basis data');
  if (file.isHDR()) return undefined;
  const [width, height] = [file.getWidth(), file.getHeight()];
  const data = new Uint8Array(width * height * 4);
  if (file.startTranscoding() && file.transcodeImage(data, 0, 0, 0, RGBA32, 0, -1, -1)) return { width, height, data };
  throw new Error('it cannot be transcoded');
}

const port = parentPort<Decoded, ToDecode>();
port.listen((task) =>
  ({ webp, ktx2 })[task.kind](task).then(
    (pixels) => port.send({ pixels }, pixels && [pixels.data.buffer as ArrayBuffer]),
    (error) => port.send({ failure: messageOf(error) }),
  ),
);
