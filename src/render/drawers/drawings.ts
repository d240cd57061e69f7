import type { Reporter } from '../../core/reporter.ts';
import type { Device } from '../gpu/device.ts';
import { Table } from '../gpu/table.ts';
import type { Drawer, DrawerFrame, DrawerTools, DrawerView, Drawing, Drawn } from './drawer.ts';

interface Running {
  /** Null once it has thrown. */
  drawing: Drawing | null;
  readonly tables: Table<Float32Array>[];
}

const NOTHING: readonly Drawn[] = [];

/** Runs the drawers on one device. One that throws is reported and dropped, and the frame goes on without it. */
export class Drawings {
  readonly #tools: Omit<DrawerTools, 'table'>;
  readonly #reporter: Reporter;
  readonly #running = new Map<Drawer, Running>();
  #drawers: readonly Drawer[] = [];

  constructor(tools: Omit<DrawerTools, 'table'>, reporter: Reporter) {
    this.#tools = tools;
    this.#reporter = reporter;
  }

  get empty(): boolean {
    return this.#running.size === 0;
  }

  /** Returns whether the last picture is out of date. */
  update(drawers: readonly Drawer[]): boolean {
    let stale = drawers !== this.#drawers && this.#adopt(drawers);
    this.#each((drawing) => {
      stale = drawing.update() || stale;
    });
    return stale;
  }

  begin(frame: DrawerFrame): void {
    this.#each((drawing) => drawing.begin?.(frame));
  }

  /** Farthest first. Equals keep their order. */
  cull(view: DrawerView): readonly Drawn[] {
    let all = NOTHING;
    this.#each((drawing) => {
      all = all.concat(drawing.cull(view));
    });
    return all.length > 1 ? all.toSorted((a, b) => b.distance - a.distance || 0) : all;
  }

  rare(): Drawn[] {
    const all: Drawn[] = [];
    this.#each((drawing) => all.push(...(drawing.rare?.() ?? [])));
    return all;
  }

  end(device: Device): void {
    this.#each((drawing) => drawing.end?.());
    for (const { tables } of this.#running.values()) for (const table of tables) table.upload(device);
  }

  #adopt(drawers: readonly Drawer[]): boolean {
    const before = this.#drawers;
    this.#drawers = drawers;
    for (const [drawer, { drawing, tables }] of this.#running) {
      if (drawers.includes(drawer)) continue;
      this.#running.delete(drawer);
      drawing?.dispose();
      for (const table of tables) table.dispose();
    }
    for (const drawer of drawers.filter((one) => !this.#running.has(one))) {
      const running: Running = { drawing: null, tables: [] };
      const table = (): Table<Float32Array> => running.tables[running.tables.push(new Table(new Float32Array(0))) - 1];
      this.#running.set(drawer, running);
      try {
        running.drawing = drawer.create({ ...this.#tools, table });
      } catch (error) {
        this.#reporter.error(error, `drawer "${drawer.name}"`);
      }
    }
    return before.length + drawers.length > 0;
  }

  #each(run: (drawing: Drawing) => void): void {
    for (const [{ name }, running] of this.#running) {
      const { drawing } = running;
      try {
        if (drawing) run(drawing);
      } catch (error) {
        running.drawing = null;
        this.#reporter.error(error, `drawer "${name}"`);
        drawing?.dispose();
      }
    }
  }

  dispose(): void {
    this.#adopt([]);
  }
}
