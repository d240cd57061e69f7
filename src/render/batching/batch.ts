import type { BufferGeometry, NodeMaterial } from 'three/webgpu';
import { Phase } from '../inside/modes.ts';
import type { Programs, Purpose } from '../shading/programs.ts';
import { DrawCall } from './draw-call.ts';
import type { Style } from './styles.ts';

/** How one call draws its batch. */
export interface Manner {
  readonly purpose: Purpose;
  /** Its slots are fading, or standing in for others. */
  readonly staged: boolean;
  /** The view is a mirror image. */
  readonly mirrored: boolean;
  /** One of `Phase`, if it is part of a layered tangle. */
  readonly phase?: number;
}

const programKey = ({ purpose, staged, phase = 0 }: Manner): number =>
  4 * phase + (purpose === 'color' ? 0 : 2) + Number(staged);

/** Slots that one call can draw. */
export abstract class Batch {
  /** Its number in the slots' column. */
  id = 0;
  readonly style: Style;
  /** The batches that draw its slots at levels 1 and up. */
  readonly coarser: Batch[] = [];
  /** Whether each vertex names its slot. Otherwise instances are read from the frame's list. */
  abstract readonly merged: boolean;
  /** Whether its shader works out each pixel's depth. */
  readonly writesDepth: boolean = false;
  protected abstract readonly geometry: BufferGeometry;
  /** Sorting can split a batch into several calls in one view. three builds a pipeline again if a call's winding flips. */
  readonly #calls: [plain: DrawCall[], mirrored: DrawCall[]] = [[], []];
  #callsUsed = 0;
  #pass = -1;
  #programs: NodeMaterial[] = [];
  #programsVersion = -1;
  #geometryId = -1;
  #variantKey: string | undefined;

  constructor(style: Style) {
    this.style = style;
  }

  /** Equal for batches that one set of shaders and pipelines serves. */
  get shaderKey(): string {
    const { style, merged, writesDepth, geometry } = this;
    this.#variantKey ??= JSON.stringify([style.variant, style.mirrored, merged, writesDepth]);
    return `${this.#variantKey} ${Object.keys(geometry.attributes)} ${geometry.index !== null}`;
  }

  /** The batch that draws its slots at a level. */
  atLevel(level: number, _purpose: Purpose): Batch {
    return this.coarser[level - 1] ?? this;
  }

  /** Fills in a call for the entries that it names in `list`, and returns how many indices that draws. */
  abstract fill(call: DrawCall, list: Uint32Array): number;

  /** Whether its shader is built and its buffers are on the GPU. */
  isWarm(programs: Programs, manner: Manner): boolean {
    const built = this.#isCurrent(programs) && this.#programs[programKey(manner)] !== undefined;
    return built && this.#calls[Number(manner.mirrored)].length > 0;
  }

  #isCurrent(programs: Programs): boolean {
    return this.#programsVersion === programs.version && this.#geometryId === this.geometry.id;
  }

  protected program(programs: Programs, { purpose, staged, phase }: Manner): NodeMaterial {
    const variant = { ...this.style.variant, merged: this.merged, staged };
    if (!phase) return programs.get(variant, purpose);
    const unlit = variant.unlit || phase !== Phase.Add;
    return programs.get({ ...variant, unlit, modes: { ...variant.modes, layers: phase } }, purpose);
  }

  /** A call that has not yet been used in this pass. */
  nextCall(pass: number, programs: Programs, manner: Manner): DrawCall {
    if (pass !== this.#pass) this.#callsUsed = 0;
    this.#pass = pass;
    if (!this.#isCurrent(programs)) this.#programs = [];
    this.#geometryId = this.geometry.id;
    this.#programsVersion = programs.version;
    this.#programs[programKey(manner)] ??= this.program(programs, manner);
    const calls = this.#calls[Number(manner.mirrored)];
    calls[this.#callsUsed] ??= new DrawCall(this.geometry, this.style, this.merged, manner.mirrored);
    const call = calls[this.#callsUsed++];
    call.geometry = this.geometry;
    call.material = this.#programs[programKey(manner)];
    return call;
  }

  dispose(): void {
    for (const part of [...this.#calls.flat(), ...this.coarser]) part.dispose();
  }
}
