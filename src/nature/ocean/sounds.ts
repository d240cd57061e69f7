// What is heard of the sea. Each machine plays it for its own listener, so none of it is saved or sent.
import { LocalSounds, type Playing, Sounds } from '../../audio/service.ts';
import { sound } from '../../audio/sound.ts';
import type { Vec2, Vec3 } from '../../core/math.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { headOf } from '../head.ts';
import type { SkyEngine } from '../sky/conditions.ts';
import type { WaterBody } from './body.ts';
import { Ocean, type OceanValues } from './components.ts';
import { TURN } from './lattice.ts';
import type { Seabed } from './seabed.ts';
import { HIGHEST_SURF, SURF_PERIOD, surfCycle } from './shore.ts';
import { Waters } from './waters.ts';

/** Shores are looked for in so many directions, at these distances in metres. */
const [DIRECTIONS, DISTANCES] = [16, [3, 6, 12, 20, 32, 48, 72, 110, 160, 240]];
/** So many stretches of shore are heard, at least this many metres apart. */
const [STRETCHES, APART] = [3, 30];
/** Seconds between settings of the open water's wash. */
const BEAT = 0.25;
const BUS = 'water';

/** The nearest places where land and sea meet. */
export function shoresAround(seabed: Seabed, [x, , z]: Vec3): Vec2[] {
  const isAtSea = seabed.sound(x, z) > 0;
  const found: Vec2[] = [];
  const ways = new Set(Array.from({ length: DIRECTIONS }, (_, way) => (way * TURN) / DIRECTIONS));
  for (const distance of DISTANCES)
    for (const way of ways) {
      const place: Vec2 = [x + distance * Math.cos(way), z + distance * Math.sin(way)];
      if (seabed.sound(...place) > 0 === isAtSea) continue;
      ways.delete(way);
      if (found.every((other) => Math.hypot(other[0] - place[0], other[1] - place[1]) >= APART)) found.push(place);
      if (found.length === STRETCHES) return found;
    }
  return found;
}

export class SeaSounds {
  readonly #engine: SkyEngine;
  readonly #breakers = Array.from({ length: STRETCHES }, (_, seed) => sound({ synth: 'surf', seed }));
  readonly #wash = sound({ synth: 'stream', frequency: 260 });
  #washing: Playing | null = null;
  #beat = Number.NaN;
  #period = Number.NaN;

  constructor(engine: SkyEngine) {
    this.#engine = engine;
  }

  #isAudible(): boolean {
    const { world, observer } = this.#engine;
    if (world.queryDrawn(Ocean).length === 0 || !observer.camera?.alive) return false;
    return (this.#engine.extensions(Sounds).at(-1)?.state ?? 'silent') !== 'silent';
  }

  async prepare(): Promise<void> {
    if (this.#isAudible())
      await Promise.all([...this.#breakers, this.#wash].map((one) => this.#engine.get(LocalSounds).prepare(one)));
  }

  update(): void {
    const { clock, observer } = this.#engine;
    const beat = Math.floor(clock.time / BEAT);
    if (beat === this.#beat) return;
    this.#beat = beat;
    const sector = observer.camera?.alive ? sectorOf(observer.camera) : null;
    const waters = this.#isAudible() ? Waters.of(this.#engine).now(true) : [];
    const sea = waters.findLast((water) => water.sector === sector && !water.outline);
    if (!sea) {
      this.reset();
      return;
    }
    const head = headOf(this.#engine);
    const loudness = (sea.values as OceanValues).surf * Math.sqrt(Math.min(sea.spectrum.height / HIGHEST_SURF, 1));
    const isOverWater = (sea.seabed?.sound(head[0], head[2]) ?? 1) > 0;
    const volume = isOverWater ? (0.35 * loudness) / (1 + Math.abs(head[1] - sea.level) / 5) : 0;
    if (this.#washing) this.#washing.set({ volume });
    else if (volume > 0)
      this.#washing = this.#engine.get(LocalSounds).play(this.#wash, { volume, loop: true, bus: BUS });
    if (loudness > 0) this.#break(sea, head, loudness);
  }

  /** Once a period, it sets off the breaker that is next to reach each shore. */
  #break({ seabed, level, sector, time }: WaterBody, head: Vec3, volume: number): void {
    const period = Math.floor(time / SURF_PERIOD);
    if (!seabed || period === this.#period) return;
    this.#period = period;
    for (const [index, [x, z]] of shoresAround(seabed, head).entries()) {
      const start = time + (1 - surfCycle(x, z, 0.5, time)) * SURF_PERIOD;
      this.#engine.get(LocalSounds).play(this.#breakers[index], {
        ...{ at: [x, level + 0.5, z], sector, start, volume, bus: BUS, minDistance: 14, maxDistance: 400 },
      });
    }
  }

  /** The next update starts it afresh. */
  reset(): void {
    this.#washing?.stop();
    [this.#washing, this.#period] = [null, Number.NaN];
  }
}
