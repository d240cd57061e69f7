import { fromBase64 } from '@exodus/bytes/base64.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { LoadingManager, type Texture, type WebGPURenderer } from 'three/webgpu';
import { script, wasm } from '../../files/images/basis.generated.ts';

/** Transcodes KTX2, in workers, to a compressed format that the device has. */
export class Ktx2Decoder {
  readonly #scriptUrl = URL.createObjectURL(new Blob([script]));
  readonly #wasmUrl = URL.createObjectURL(new Blob([fromBase64(wasm)]));
  readonly #loader: KTX2Loader;

  constructor(renderer: WebGPURenderer) {
    const manager = new LoadingManager().setURLModifier((url) =>
      url.endsWith('.wasm') ? this.#wasmUrl : this.#scriptUrl,
    );
    this.#loader = new KTX2Loader(manager).setTranscoderPath('embedded/').detectSupport(renderer);
  }

  decode(file: ArrayBuffer): Promise<Texture> {
    return new Promise((resolve, reject) => this.#loader.parse(file, resolve, reject));
  }

  dispose(): void {
    this.#loader.dispose();
    URL.revokeObjectURL(this.#scriptUrl);
    URL.revokeObjectURL(this.#wasmUrl);
  }
}
