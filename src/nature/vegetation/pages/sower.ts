import { Errands } from '../../errands.ts';
import type { Relief } from '../../terrain/heights.ts';
import { newsOf } from '../../terrain/news.ts';
import { baseKey } from '../../terrain/relief.ts';
import type { Plot } from '../plots.ts';
import type { PageData, PagePlace } from '../scatter.ts';
import type { ToWorker } from './protocol.ts';
import { code } from './worker.generated.ts';

/** What a worker knows a plot by. Plots whose names are equal differ only in their terrain's edits. */
export type Names = Pick<ToWorker, 'plot' | 'ground'>;

/** One worker for all of a world's plots, so that a large heightmap is copied once. */
export class Sower {
  readonly #errands = new Errands<ToWorker, PageData>(code);
  /** By name: null for a plan, and for a relief what was last sent. */
  readonly #sent = new Map<string, Relief | null>();
  readonly #forgotten: string[] = [];
  readonly #serials = new WeakMap<object, number>();
  readonly #names = new WeakMap<Plot, Names>();
  #lastSerial = 0;

  namesOf(plot: Plot): Names {
    const known = this.#names.get(plot);
    if (known) return known;
    const relief = plot.land?.heights.relief;
    const numbered = (_: string, value: unknown): unknown => {
      if (!ArrayBuffer.isView(value)) return value;
      if (!this.#serials.has(value)) this.#serials.set(value, ++this.#lastSerial);
      return this.#serials.get(value);
    };
    const names = {
      plot: JSON.stringify(plot.scatter.plan, numbered),
      ground: relief ? `${numbered('', relief.samples)} ${baseKey(relief)}` : null,
    };
    this.#names.set(plot, names);
    return names;
  }

  /** Resolves to none once it is disposed. */
  sow(plot: Plot, places: readonly PagePlace[]): Promise<PageData[]> {
    const [names, relief] = [this.namesOf(plot), plot.land?.heights.relief];
    const plan = this.#sent.has(names.plot) ? undefined : plot.scatter.plan;
    const news = relief && newsOf(this.#sent.get(names.ground as string) ?? undefined, relief);
    this.#sent.set(names.plot, null);
    if (relief) this.#sent.set(names.ground as string, relief);
    return this.#errands.send({ ...names, ...news, plan, places, forget: this.#forgotten.splice(0) });
  }

  /** Has the worker let go of all but what these need. */
  keep(plots: readonly Plot[]): void {
    const needed = new Set(plots.flatMap((plot) => Object.values(this.namesOf(plot))));
    for (const name of this.#sent.keys()) if (!needed.has(name) && this.#sent.delete(name)) this.#forgotten.push(name);
  }

  dispose(): void {
    this.#errands.dispose();
  }
}
