import type { ObjDocument } from './document.ts';
import { wasm } from './plain.generated.ts';
import * as layout from './plain-layout.ts';

interface Kernel {
  memory: WebAssembly.Memory;
  prepare(): void;
  scan(from: number, end: number, positions: number, uvs: number, normals: number, takesFaces: boolean): number;
}

const PAGE_BYTES = 65536;
/** The kernel reads eight bytes at a time, so a little past the text. */
const SLACK = 16;

let module: WebAssembly.Module | undefined;

/** Runs the kernel that reads plain statements, and moves what it read into the document. */
export class PlainStatements {
  /** How many lines the last `scan` read. */
  lines = 0;
  readonly #kernel: Kernel;
  readonly #document: ObjDocument;
  #counts!: Int32Array;

  constructor(document: ObjDocument) {
    module ??= new WebAssembly.Module(wasm());
    this.#kernel = new WebAssembly.Instance(module).exports as unknown as Kernel;
    this.#kernel.prepare();
    this.#document = document;
  }

  load(bytes: Uint8Array, end: number): void {
    const { memory } = this.#kernel;
    const lacking = layout.TEXT + end + SLACK - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
    new Uint8Array(memory.buffer, layout.TEXT).fill(0, end, end + SLACK).set(bytes.subarray(0, end));
    this.#counts = new Int32Array(memory.buffer, layout.COUNTS, 8);
  }

  /** Returns where the first statement that it left starts. */
  scan(from: number, end: number): number {
    const document = this.#document;
    const { positions, uvs, normals, part } = document;
    const counts = this.#counts;
    const at = this.#kernel.scan(from, end, positions.count, uvs.count, normals.count, part?.topology === 'triangles');
    this.lines = counts[layout.LINE_COUNT];
    if (this.lines === 0) return at;

    const { buffer } = counts;
    const positionCount = counts[layout.POSITION_COUNT];
    if (counts[layout.HAS_COLORS])
      document.colorsFromHere().append(new Float32Array(buffer, layout.COLORS, positionCount * 3));
    if (positionCount) positions.append(new Float64Array(buffer, layout.POSITIONS, positionCount * 3));
    if (counts[layout.UV_COUNT]) uvs.append(new Float32Array(buffer, layout.UVS, counts[layout.UV_COUNT] * 2));
    if (counts[layout.NORMAL_COUNT])
      normals.append(new Float32Array(buffer, layout.NORMALS, counts[layout.NORMAL_COUNT] * 3));
    if (counts[layout.FACE_COUNT]) {
      document.addElements(
        new Int32Array(buffer, layout.FACES, counts[layout.FACE_NUMBER_COUNT]),
        counts[layout.FACE_COUNT],
      );
    }
    if (counts[layout.LACKS_NORMALS]) document.lacksNormals = true;
    return at;
  }
}
