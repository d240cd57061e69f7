// What is heard of the weather. Each machine plays it for its own listener, so none of it is saved or sent.
import { MathUtils } from 'three';
import { LocalSounds, type Playing, Sounds } from '../../audio/service.ts';
import { type Sound, sound } from '../../audio/sound.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { raycast } from '../../picking/raycast.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { watersOf, waterUnder } from '../../scene/water.ts';
import { headOf } from '../head.ts';
import type { SkyEngine } from '../sky/conditions.ts';
import { windAt } from '../wind-at.ts';
import { aloft } from './clouds.ts';
import { Tornado, Weather } from './components.ts';
import type { Course } from './course.ts';
import { courseIn } from './courses.ts';
import { strikesBetween } from './lightning.ts';

/** In seconds: how often volumes are set, and how late a strike may be learnt of and still be heard. */
const [BEAT, LATEST] = [0.1, 2];
/** In metres: thunder is at its loudest within the first, and past the second it has lost its crack. */
const [CLOSE, FAR] = [400, 1500];
const BUS = 'weather';

type Loop = 'wind' | 'rain' | 'roof' | 'hail';

export class WeatherSounds {
  readonly #engine: SkyEngine;
  readonly #sounds: Record<Loop | 'crack' | 'rumble', Sound> = {
    wind: sound({ synth: 'wind' }),
    rain: sound({ synth: 'rain' }),
    roof: sound({ synth: 'rain', frequency: 420 }),
    hail: sound({ synth: 'hail' }),
    crack: sound({ synth: 'thunder' }),
    rumble: sound({ synth: 'thunder', frequency: 38, seed: 1 }),
  };
  readonly #loops = new Map<Loop, Playing>();
  /** The times of the latest strikes that have been sounded, by their seeds. */
  readonly #sounded = new Map<number, number>();
  #beat = Number.NaN;
  /** From 0 in the open to 1 under a roof. */
  #sheltered: number | null = null;

  constructor(engine: SkyEngine) {
    this.#engine = engine;
  }

  #isAudible(): boolean {
    const { world, observer } = this.#engine;
    if (world.queryDrawn(Weather).length + world.queryDrawn(Tornado).length === 0 || !observer.camera?.alive)
      return false;
    return (this.#engine.extensions(Sounds).at(-1)?.state ?? 'silent') !== 'silent';
  }

  /** Works the samples out now, which would otherwise hold a frame up as the weather turns. */
  async prepare(): Promise<void> {
    if (this.#isAudible())
      await Promise.all(Object.values(this.#sounds).map((one) => this.#engine.get(LocalSounds).prepare(one)));
  }

  update(dt: number): void {
    const { clock, observer } = this.#engine;
    if (!this.#isAudible()) {
      if (this.#loops.size > 0) this.reset();
      return;
    }
    const [sector, head] = [sectorOf(observer.camera as Node), headOf(this.#engine)];
    const course = courseIn(this.#engine, sector, true);
    if (course) this.#thunder(course, sector, head, dt);
    const beat = Math.floor(clock.time / BEAT);
    if (beat !== this.#beat) this.#setLoops(course, sector, head);
    this.#beat = beat;
  }

  #thunder(course: Course, sector: Node | null, head: Vec3, dt: number): void {
    const { time } = this.#engine.clock;
    const from = time - MathUtils.clamp(dt, LATEST, 30);
    for (const [seed, when] of this.#sounded) if (when < time - 30) this.#sounded.delete(seed);
    for (const { time: start, point, seed } of strikesBetween(course, from, time, head)) {
      if (this.#sounded.has(seed)) continue;
      this.#sounded.set(seed, start);
      const isFar = Math.hypot(...point.map((at, axis) => at - head[axis])) > FAR;
      this.#engine.get(LocalSounds).play(this.#sounds[isFar ? 'rumble' : 'crack'], {
        ...{ at: point, sector, start, bus: BUS, minDistance: CLOSE, maxDistance: 25000, muffling: 0, priority: 1 },
        volume: course.values.volume * (1 - 0.5 * (this.#sheltered ?? 0)),
        pitch: 0.85 + (seed & 15) / 50,
      });
    }
  }

  #isSheltered(sector: Node | null, head: Vec3): boolean {
    const { world } = this.#engine;
    if (head[1] < (waterUnder(watersOf(world, true), sector, head)?.level ?? -Infinity)) return true;
    // The listener's own hat is no roof.
    return raycast(world, head, [0, 1, 0], { sector, portals: false, minDistance: 0.4, maxDistance: 250 }) !== null;
  }

  #setLoops(course: Course | null, sector: Node | null, head: Vec3): void {
    const { rain = 0, hail = 0 } = course ? aloft(course, this.#engine.clock.time, head[1]) : {};
    const speed = Math.hypot(...windAt(this.#engine, head, { sector }));
    const covered = Number(this.#isSheltered(sector, head));
    const sheltered = MathUtils.lerp(this.#sheltered ?? covered, covered, 0.3);
    const loudness = (falling: number): number => Math.sqrt(falling / (falling + 30));
    const volumes: Record<Loop, number> = {
      wind: (speed ** 2 / (speed ** 2 + 300)) * (1 - 0.7 * sheltered),
      rain: loudness(rain) * (1 - 0.85 * sheltered),
      roof: loudness(rain + hail) * 0.6 * sheltered,
      hail: loudness(hail) * (1 - 0.75 * sheltered),
    };
    this.#sheltered = sheltered;
    for (const name of Object.keys(volumes) as Loop[]) {
      const volume = volumes[name] * (course?.values.volume ?? 1);
      const voicing = { volume, pitch: name === 'wind' ? 0.7 + Math.min(speed, 60) / 40 : 1 };
      if (this.#loops.has(name)) this.#loops.get(name)?.set(voicing);
      else if (volume > 0)
        this.#loops.set(
          name,
          this.#engine.get(LocalSounds).play(this.#sounds[name], { ...voicing, loop: true, bus: BUS }),
        );
    }
  }

  /** The next update starts it afresh. */
  reset(): void {
    for (const loop of this.#loops.values()) loop.stop();
    for (const known of [this.#loops, this.#sounded]) known.clear();
    [this.#beat, this.#sheltered] = [Number.NaN, null];
  }
}
