import type { DataTexture } from 'three/webgpu';
import type { Device } from '../../../render/gpu/device.ts';
import type { Page } from '../pages/pager.ts';
import { RECORD } from '../record.ts';
import type { PageData } from '../scatter.ts';
import { recordTexture } from './call.ts';
import { LINE } from './layout.ts';

/** A page with plants, on the GPU. */
export interface Shelved extends PageData {
  readonly page: Page;
  readonly line: number;
  /** The frame in which it first came. */
  since: number;
}

/** One plot's pages in a texture that never grows, a line each. */
export class Shelf {
  readonly current: DataTexture;
  readonly pages = new Map<Page, Shelved>();
  /** Rises with each change. */
  version = 0;
  readonly #device: Device;
  readonly #arrived = new Map<Page, PageData>();
  readonly #free: number[];

  constructor(device: Device, lines: number) {
    this.current = recordTexture(LINE, Math.max(lines, 1));
    this.#device = device;
    this.#free = Array.from({ length: lines }, (_, line) => lines - 1 - line);
  }

  get hasArrivals(): boolean {
    return this.#arrived.size > 0;
  }

  receive(page: Page, data: PageData): void {
    this.#arrived.set(page, data);
  }

  drop(page: Page): void {
    const shelved = this.pages.get(page);
    this.#arrived.delete(page);
    if (!shelved) return;
    this.pages.delete(page);
    this.#free.push(shelved.line);
    this.version++;
  }

  /** Sends at most so many of the pages that have arrived. */
  upload(most: number, frame: number): void {
    let left = most;
    for (const [page, data] of this.#arrived) {
      if (left <= 0) return;
      const [{ records }, since] = [data, this.pages.get(page)?.since ?? frame];
      this.drop(page);
      if (records.length === 0) continue;
      const line = this.#free.pop() as number;
      this.#device.renderer.initTexture(this.current);
      this.#device.writeTexels(this.current, line, records.length / RECORD, 1, records);
      this.pages.set(page, { ...data, page, line, since });
      this.version++;
      left--;
    }
  }

  dispose(): void {
    this.current.dispose();
  }
}
