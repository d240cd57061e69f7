import type { DrawerTable } from '../../render/drawers/drawer.ts';
import type { EmitterValues } from '../components.ts';

type Keys = EmitterValues['overLife'];

/** Steps of a life. Each has two texels: colour and glow; then size and opacity, each with its change over the step. */
export const CURVE_STEPS = 128;
const TEXELS = CURVE_STEPS * 2;

/** Straight from key to key, and level beyond the first and the last. */
function curveOf(keys: Keys, pick: (key: Keys[number]) => number | null | undefined): (at: number) => number {
  const own = keys.filter((key) => (pick(key) ?? null) !== null).sort((a, b) => a.at - b.at);
  return (at) => {
    const next = own.findIndex((key) => key.at > at);
    if (next <= 0) return own.length > 0 ? (pick(own[next === 0 ? 0 : own.length - 1]) as number) : 1;
    const [from, to] = [own[next - 1], own[next]];
    const share = (at - from.at) / (to.at - from.at);
    return (pick(from) as number) * (1 - share) + (pick(to) as number) * share;
  };
}

/** The `overLife` lists that are being drawn, sampled into a table. */
export class Curves {
  readonly table: DrawerTable;
  readonly #rows = new Map<Keys, { address: number; frame: number }>();
  #frame = 0;

  constructor(table: DrawerTable) {
    this.table = table;
  }

  beginFrame(): void {
    this.#frame++;
  }

  addressOf(keys: Keys): number {
    const row = this.#rows.get(keys) ?? this.#add(keys);
    row.frame = this.#frame;
    return row.address;
  }

  #add(keys: Keys): { address: number; frame: number } {
    const unused = [...this.#rows].find(([, { frame }]) => frame < this.#frame - 2);
    const row = unused?.[1] ?? { address: this.#rows.size * TEXELS, frame: 0 };
    if (unused) this.#rows.delete(unused[0]);
    this.#rows.set(keys, row);
    const data = this.table.reserve(row.address + TEXELS);
    const tones = [0, 1, 2].map((channel) => curveOf(keys, ({ color }) => color?.[channel]));
    const [glow, size, opacity] = (['glow', 'size', 'opacity'] as const).map((name) =>
      curveOf(keys, (key) => key[name]),
    );
    for (let step = 0; step < CURVE_STEPS; step++) {
      const [from, middle, to] = [step, step + 0.5, step + 1].map((at) => at / CURVE_STEPS);
      const sloped = [size, opacity].flatMap((curve) => [curve(from), curve(to) - curve(from)]);
      data.set([...tones.map((tone) => tone(middle)), glow(middle), ...sloped], (row.address + step * 2) * 4);
    }
    this.table.mark(row.address, TEXELS);
    return row;
  }
}
