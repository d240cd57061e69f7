// One-shots that a server or a cluster's leader plays, and that are heard elsewhere.
import type { Clock } from '../core/clock.ts';
import { UNSAVED } from '../core/facts.ts';
import type { Vec3 } from '../core/math.ts';
import { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { relayed } from '../display/cluster/relayed.ts';
import { living } from '../scene/placement.ts';
import { isRecordedAlone, recordings, sharings, sideOf } from '../scene/sharing.ts';
import { OneShot, SoundSource, type Voicing } from './components.ts';
import type { Playing, Sounds } from './service.ts';
import type { Sound } from './sound.ts';

/** So many sounds stay with the clients, and so many shots can still be changed or stopped, besides loops. */
const [MOST_KEPT, MOST_OPEN] = [128, 256];
/** In seconds. A shot that comes later, as to a tab that was hidden, is left out. */
const STALE = 1;

export class SharedShots {
  readonly #world: World;
  /** Silent sources, by which each sound is sent only once. The least lately used comes first. */
  readonly #kept = new Map<Sound, Node>();

  constructor(world: World) {
    this.#world = world;
  }

  get #isHeardElsewhere(): boolean {
    return sideOf(this.#world) === 'server' || relayed.has(this.#world);
  }

  #announce(value: Parameters<typeof OneShot.payload.parse>[0]): void {
    if (relayed.has(this.#world)) this.#world.events.emit(OneShot, value);
    else if (this.#isHeardElsewhere) sharings.get(this.#world)?.announce(OneShot, value);
    else if (isRecordedAlone(this.#world))
      for (const hear of recordings.get(this.#world) ?? [])
        hear({ type: OneShot, value: OneShot.payload.parse(value, OneShot.name), node: null });
  }

  keep(sound: Sound): void {
    const kept = this.#kept;
    if (!this.#isHeardElsewhere) return;
    const node =
      living(kept.get(sound)) ??
      this.#world.spawn({ name: 'one-shot', tags: [UNSAVED] }, SoundSource({ sound, playing: false }));
    kept.delete(sound);
    kept.set(sound, node);
    const [[oldest, its]] = kept;
    if (kept.size > MOST_KEPT && kept.delete(oldest)) living(its)?.destroy();
  }

  /** Null where it is heard on this machine alone, and is not recorded. */
  play(sound: Sound, voicing: Voicing, start: number, at: Node | Vec3, sector: Node | null): Playing | null {
    if (!this.#isHeardElsewhere && !isRecordedAlone(this.#world)) return null;
    // Never the number of a shot from before a restart.
    const shot = Math.floor(Math.random() * 2 ** 32);
    const place = at instanceof Node ? { node: at, point: at.worldPosition } : { point: at };
    this.keep(sound);
    this.#announce({ shot, sound, voicing, start, sector, ...place });
    return {
      set: (changed) => this.#announce({ shot, voicing: changed }),
      stop: () => this.#announce({ shot }),
    };
  }

  /** Plays them on a client. Returns a function that ends that. */
  listen(clock: Clock, play: Sounds['play']): () => void {
    const [shots, loops] = [new Map<number, Playing>(), new Map<number, Playing>()];
    return this.#world.events.on(OneShot, ({ value: { shot, sound, voicing, start, node, point, sector } }) => {
      if (sideOf(this.#world) !== 'client' || relayed.has(this.#world)) return;
      const playing = shots.get(shot) ?? loops.get(shot);
      if (!voicing) {
        playing?.stop();
        for (const open of [shots, loops]) open.delete(shot);
      } else if (!sound) playing?.set(voicing);
      else if (voicing.loop || start > clock.time - STALE) {
        // Late rather than without its attack.
        const options = { ...voicing, at: living(node) ?? point, sector, start: Math.max(start, clock.time) };
        (voicing.loop ? loops : shots).set(shot, play(sound, options));
        const [oldest] = shots.keys();
        if (shots.size > MOST_OPEN) shots.delete(oldest);
      }
    });
  }
}
