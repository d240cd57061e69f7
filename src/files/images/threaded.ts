import { fromBase64 } from '@exodus/bytes/base64.js';
import type { Pixels } from '../../scene/texture.ts';
import { Turns } from '../turns.ts';
import { startThread } from '../worker/thread.ts';
import { viewOf } from './inspect.ts';
import { code } from './worker.generated.ts';

export interface ToDecode {
  kind: 'webp' | 'ktx2';
  bytes: Uint8Array;
  wasm: Uint8Array;
}

export type Decoded = { pixels: Pixels | undefined } | { failure: string };

/** Vulkan's numbers for eight bits of RGBA, linear and sRGB. Basis data has the number 0. */
const PLAIN_FORMATS = [37, 43];
/** A model may ask for hundreds of images at once. */
const turns = new Turns(4);

function inThread(preamble: string, task: ToDecode): Promise<Pixels | undefined> {
  return turns.take(() => {
    const thread = startThread<ToDecode, Decoded>(`${preamble};${code}`);
    return new Promise<Pixels | undefined>((resolve, reject) => {
      thread.onCrash((reason) => reject(new Error(reason)));
      thread.listen((result) => ('failure' in result ? reject(new Error(result.failure)) : resolve(result.pixels)));
      // A view would be sent with all of the buffer that it lies in.
      thread.send({ ...task, bytes: new Uint8Array(task.bytes) });
    }).finally(() => thread.stop());
  });
}

export async function decodeWebp(bytes: Uint8Array): Promise<Pixels | undefined> {
  return inThread('', { kind: 'webp', bytes, wasm: (await import('./webp.generated.ts')).wasm() });
}

/** The largest level. Undefined for HDR data and for what is packed for one family of GPUs. */
export async function decodeKtx2(bytes: Uint8Array): Promise<Pixels | undefined> {
  const [format, width, height, scheme, start] = [12, 20, 24, 44, 80].map((at) => viewOf(bytes).getUint32(at, true));
  if (PLAIN_FORMATS.includes(format) && scheme === 0)
    return { width, height, data: new Uint8Array(bytes.subarray(start, start + width * height * 4)) };
  if (format !== 0) return undefined;
  const { script, wasm } = await import('./basis.generated.ts');
  return inThread(script, { kind: 'ktx2', bytes, wasm: fromBase64(wasm) });
}
