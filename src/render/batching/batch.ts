import type { BufferGeometry, NodeMaterial } from 'three/webgpu';
import type { Programs, Purpose } from '../shading/programs.ts';
import { DrawCall } from './draw-call.ts';
import type { Style } from './styles.ts';

/** Slots that one call can draw. */
export abstract class Batch {
  /** Its number in the slots' column. */
  id = 0;
  readonly style: Style;
  protected abstract readonly merged: boolean;
  protected abstract readonly geometry: BufferGeometry;
  /** Sorting can split a batch into several calls in one view. */
  readonly #calls: DrawCall[] = [];
  #callsUsed = 0;
  #pass = -1;
  #programs: Partial<Record<Purpose, NodeMaterial>> = {};
  #programsVersion = -1;
  #geometryId = -1;

  constructor(style: Style) {
    this.style = style;
  }

  /** Fills in a call for the slots that it names in `list`, and returns how many indices that draws. */
  abstract fill(call: DrawCall, list: Uint32Array): number;

  /** Whether its shader is built and its buffers are on the GPU. */
  isWarm(programs: Programs, purpose: Purpose): boolean {
    return this.#isCurrent(programs) && this.#programs[purpose] !== undefined;
  }

  #isCurrent(programs: Programs): boolean {
    return this.#programsVersion === programs.version && this.#geometryId === this.geometry.id;
  }

  /** A call that has not yet been used in this pass. */
  nextCall(pass: number, programs: Programs, purpose: Purpose): DrawCall {
    if (pass !== this.#pass) this.#callsUsed = 0;
    this.#pass = pass;
    if (!this.#isCurrent(programs)) this.#programs = {};
    this.#geometryId = this.geometry.id;
    this.#programsVersion = programs.version;
    this.#programs[purpose] ??= programs.get({ ...this.style.variant, merged: this.merged }, purpose);
    this.#calls[this.#callsUsed] ??= new DrawCall(this.geometry, this.style, this.merged);
    const call = this.#calls[this.#callsUsed++];
    call.geometry = this.geometry;
    call.material = this.#programs[purpose];
    return call;
  }

  dispose(): void {
    for (const call of this.#calls) call.dispose();
  }
}
