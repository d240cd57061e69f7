import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PERSON, PERSON_BYTES, POSES_HEADER } from '../../../src/net/poses.ts';
import { Op, viewOf } from '../../../src/net/wire.ts';
import { Bot } from '../../../src/server/bots/bot.ts';
import { stroll } from '../../../src/server/bots/stroll.ts';
import { ROOT } from '../../harness/paths.ts';
import { type Crowd, homeOf, NEIGHBOURS, type RoomEngine, whoIsAt } from '../scene.ts';

const FLOOR = 'v -5 0 -5\nv -5 0 75\nv 75 0 75\nv 75 0 -5\nf 1 2 3 4\n';
/** One client in so many works out who is truly nearest to it. All of them doing so would take the server's core. */
const WATCHING = 11;
const JOINING_AT_ONCE = 25;

/** What each client has heard of each other. A pose that it has had before does not count. */
class Tally {
  readonly #count: number;
  readonly #stamps: Int32Array;
  readonly #heard: Uint16Array;
  readonly #places: Float64Array;
  readonly #distances: Float64Array;
  readonly #sorted: Float64Array;
  #ofNearest = 0;

  constructor(count: number) {
    this.#count = count;
    [this.#stamps, this.#heard] = [new Int32Array(count * count).fill(-1), new Uint16Array(count * count)];
    [this.#places, this.#distances, this.#sorted] = [2 * count, count, count].map((size) => new Float64Array(size));
  }

  place(index: number, x: number, z: number): void {
    this.#places[2 * index] = x;
    this.#places[2 * index + 1] = z;
  }

  /** Fills `#distances`, and returns the greatest of the nearest. */
  #reach(index: number): number {
    const places = this.#places;
    for (let other = 0; other < this.#count; other++)
      this.#distances[other] =
        (places[2 * other] - places[2 * index]) ** 2 + (places[2 * other + 1] - places[2 * index + 1]) ** 2;
    this.#sorted.set(this.#distances);
    return this.#sorted.sort()[NEIGHBOURS];
  }

  hear(index: number, bytes: Uint8Array): void {
    const view = viewOf(bytes);
    const reach = index % WATCHING === 0 ? this.#reach(index) : -1;
    const end = POSES_HEADER + view.getUint16(2, true) * PERSON_BYTES;
    for (let at = POSES_HEADER; at < end; at += PERSON_BYTES) {
      const other = whoIsAt(view.getInt32(at + 4, true) / 1000, view.getInt32(at + 12, true) / 1000, this.#count);
      const [pair, stamp] = [index * this.#count + other, view.getUint16(at + 2, true)];
      if (other === index || this.#stamps[pair] === stamp) continue;
      this.#stamps[pair] = stamp;
      this.#heard[pair]++;
      if (this.#distances[other] <= reach) this.#ofNearest++;
    }
  }

  restart(): ReturnType<Crowd['count']> {
    this.#heard.fill(0);
    this.#ofNearest = 0;
    return () => ({
      nearest: this.#ofNearest / NEIGHBOURS / Math.ceil(this.#count / WATCHING),
      least: this.#heard.reduce(
        (least, heard, pair) => (pair % (this.#count + 1) ? Math.min(least, heard) : least),
        Infinity,
      ),
    });
  }
}

/** The built `serve`, with its store, log and metrics and default settings, and the clients of `serve --bots`. */
export default {
  async host(folder) {
    const { serve } = await import(pathToFileURL(join(ROOT, 'dist/server/index.js')).href);
    writeFileSync(join(folder, 'floor.obj'), FLOOR);
    const options = {
      scene: join(folder, 'floor.obj'),
      data: join(folder, 'data'),
      port: 0,
      cache: false,
      log: 'warn',
    };
    return (await serve(options)).url;
  },

  async join(address, count) {
    const [tally, person, bots] = [new Tally(count), new Float64Array(PERSON), [] as Bot[]];
    const homes = Array.from({ length: count }, (_, index) => homeOf(index, count));
    const crowd = {
      bytes: 0,
      count: () => tally.restart(),
      step(index: number, now: number) {
        stroll(index, homes[index], now / 1000, person);
        tally.place(index, person[0], person[2]);
        bots[index].step(now);
      },
    };
    // Those who are in must not fall silent while the rest come.
    const alive = setInterval(() => {
      for (const bot of bots) bot.step(performance.now());
    }, 2000);
    for (const [index, home] of homes.entries()) {
      const onMessage = (bytes: Uint8Array): void => {
        crowd.bytes += bytes.length;
        if (bytes[0] === Op.Poses) tally.hear(index, bytes);
      };
      const bot = new Bot({
        url: `${address.replace('http', 'ws')}socket`,
        key: '',
        name: `${index}`,
        home,
        index,
        onMessage,
      });
      void bot.gone.then((why) => Promise.reject(new Error(`a client was dropped: ${why?.message}`)));
      if (bots.push(bot) % JOINING_AT_ONCE === 0) await bot.joined;
    }
    await Promise.all(bots.map(({ joined }) => joined));
    clearInterval(alive);
    return crowd;
  },
} satisfies RoomEngine;
