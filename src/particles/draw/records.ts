import type { Vector3 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { DrawerTools } from '../../render/drawers/drawer.ts';
import { STYLE_SHIFT, STYLES, WORD_MARK } from '../layout.ts';
import { Block, type Memory } from '../memory.ts';
import type { Stream } from '../stream.ts';
import type { System } from '../system.ts';
import { Curves } from './curves.ts';
import type { Tables } from './record.ts';
import { type Manner, STYLE_TEXELS, Style, texelsOf } from './style.ts';

/** Some of the frame's records, which share a style. */
export interface Stretch {
  /** In texels. */
  readonly first: number;
  readonly count: number;
  readonly style: number;
}

/** What particles are sorted from: a point relative to the origin, or a direction towards a far eye. */
export interface Eye {
  readonly at: Vector3;
  readonly parallel: boolean;
}

/** Two eyes within this share of their distance from an emitter share one order of its particles. */
const SAME_EYE = 0.1;

/** Fills the tables that a frame's particles and sprites are drawn from. */
export class Records {
  readonly tables: Tables;
  readonly #memory: Memory;
  readonly #curves: Curves;
  readonly #out: Block;
  readonly #unsorted: Block;
  readonly #packed = new Map<Stream, Stretch & { eye: Eye }>();
  #origin: Vec3 = [0, 0, 0];
  #texels = 0;
  #styles = 0;

  constructor(tools: DrawerTools, memory: Memory) {
    this.tables = { records: tools.table(), styles: tools.table(), curves: tools.table() };
    this.#memory = memory;
    this.#curves = new Curves(this.tables.curves);
    this.#out = new Block(memory);
    this.#unsorted = new Block(memory);
  }

  begin(origin: Vec3): void {
    this.#origin = origin;
    this.#texels = this.#styles = 0;
    this.#packed.clear();
    this.#curves.beginFrame();
  }

  #addStyle({ numbers, curves }: Manner): number {
    const at = this.#styles * STYLE_TEXELS;
    const data = this.tables.styles.reserve(at + STYLE_TEXELS);
    data.set(numbers, at * 4);
    data[(at + Style.Size) * 4 + 2] = this.#curves.addressOf(curves);
    return this.#styles++;
  }

  /** Returns the address of room for that many more texels. */
  #reserve(texels: number): number {
    return this.#out.reserve((this.#texels + texels) * 16, this.#texels * 16) + this.#texels * 16;
  }

  /** Views share what they can. */
  addStream(system: System, stream: Stream, manner: Manner, eye: Eye, distance: number): Stretch {
    const known = this.#packed.get(stream);
    const near = eye.parallel ? 0 : SAME_EYE * Math.abs(distance);
    if (known && (!manner.sorted || (known.eye.parallel === eye.parallel && known.eye.at.distanceTo(eye.at) <= near)))
      return known;
    const texels = texelsOf(manner.variant);
    const room = (stream.swarm.size + 1) * texels;
    const style = this.#addStyle(manner);
    const out = this.#reserve(room);
    const first = manner.sorted ? this.#unsorted.reserve(room * 20 + 12) : out;
    const count = system.pack(stream, this.#origin, style % STYLES, texels, first);
    const { x, y, z } = eye.at;
    if (manner.sorted) this.#memory.kernels.sort(first, count, texels, x, y, z, eye.parallel, first + room * 16, out);
    const stretch = { first: this.#texels, count, style, eye };
    this.#packed.set(stream, stretch);
    this.#texels += count * texels;
    return stretch;
  }

  addSprite({ x, y, z }: Vector3, manner: Manner): Stretch {
    const style = this.#addStyle(manner);
    const at = this.#reserve(1) / 4;
    const { floats, words } = this.#memory;
    floats[at] = x - this.#origin[0];
    floats[at + 1] = y - this.#origin[1];
    floats[at + 2] = z - this.#origin[2];
    words[at + 3] = WORD_MARK | ((style % STYLES) << STYLE_SHIFT);
    return { first: this.#texels++, count: 1, style };
  }

  end(): void {
    if (this.#texels === 0) return;
    const { records, styles } = this.tables;
    records.data = this.#memory.floats.subarray(this.#out.at / 4, (this.#out.at + this.#out.bytes) / 4);
    records.mark(0, this.#texels);
    styles.mark(0, this.#styles * STYLE_TEXELS);
  }

  dispose(): void {
    this.#out.free();
    this.#unsorted.free();
  }
}
