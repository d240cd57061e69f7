import { Vector3 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { PluginContext } from '../../core/plugin.ts';
import {
  type DrawerFrame,
  Drawers,
  type DrawerTools,
  type DrawerView,
  type Drawing,
  type Drawn,
} from '../../render/drawers/drawer.ts';
import { STYLES } from '../layout.ts';
import { MOST_DRAWN } from '../limits.ts';
import type { Roster } from '../roster.ts';
import { cellAt } from '../sprites.ts';
import type { Stream } from '../stream.ts';
import type { System } from '../system.ts';
import type { Call } from './call.ts';
import { Calls } from './calls.ts';
import { Manners } from './manners.ts';
import { arrange, type Item } from './order.ts';
import { Records, type Stretch } from './records.ts';
import { Sight } from './sight.ts';
import { type Manner, Style, texelsOf } from './style.ts';

/** Under `engine.start`, effects that come into view are replayed for this many milliseconds of a frame, nearest first. */
const REPLAY_MS = 4;
/** Up to so many draws are never joined, so that each takes its own place among blended meshes. */
const FEW = 24;

type Shown = Item & ({ system: System; stream: Stream } | { position: Vector3 });

interface Frames {
  /** Whether the present one may leave work for the next. */
  hurried: boolean;
  /** Brings the roster up to date, if this frame has not. */
  catchUp(): void;
}

class ParticleDrawing implements Drawing {
  readonly #tools: DrawerTools;
  readonly #roster: Roster;
  readonly #frames: Frames;
  readonly #manners: Manners;
  readonly #records: Records;
  readonly #calls: Calls;
  #origin: Vec3 = [0, 0, 0];
  /** Of the last picture. `moving` says that it shows something that time will change. */
  #drawn = { version: -1, time: 0, moving: false, unfinished: false };
  #replayed = 0;

  constructor(tools: DrawerTools, roster: Roster, frames: Frames) {
    this.#tools = tools;
    this.#roster = roster;
    this.#frames = frames;
    this.#manners = new Manners(tools);
    this.#records = new Records(tools, roster.setting.memory);
    this.#calls = new Calls(tools, this.#records.tables);
    roster.watched = true;
  }

  get #time(): number {
    return this.#roster.setting.engine.clock.time;
  }

  update(): boolean {
    this.#frames.catchUp();
    const { version, time, moving, unfinished } = this.#drawn;
    return unfinished || version !== this.#roster.version || this.#time < time || (moving && this.#time > time);
  }

  begin({ origin, lightingVersion }: DrawerFrame): void {
    this.#origin = origin;
    this.#drawn = { version: this.#roster.version, time: this.#time, moving: false, unfinished: false };
    this.#replayed = 0;
    this.#roster.pictured = this.#time;
    this.#records.begin(origin);
    this.#calls.beginFrame(lightingVersion);
  }

  cull(seen: DrawerView): readonly Drawn[] {
    const { systems, sprites } = this.#roster;
    if (systems.length + sprites.byNode.size === 0) return [];
    const sight = new Sight(seen, this.#origin);
    const shown: Shown[] = [];
    this.#addSystems(shown, seen, sight);
    this.#addSprites(shown, seen, sight);
    return this.#submit(arrange(shown, this.#tools.features.sortedDraws), sight);
  }

  #addSystems(shown: Shown[], { view }: DrawerView, sight: Sight): void {
    const [time, place] = [this.#time, new Vector3()];
    const found: { system: System; distance: number }[] = [];
    for (const system of this.#roster.systems) {
      if (system.sector !== (view.sector ?? null) || time > system.ends || !system.shown) continue;
      if (sight.holdsBox(system.bounds))
        found.push({ system, distance: sight.distanceTo(place.setFromMatrixPosition(system.track.latest)) });
    }
    this.#drawn.moving ||= found.length > 0;
    let count = 0;
    for (const { system, distance } of found.sort((a, b) => a.distance - b.distance)) {
      if (count > MOST_DRAWN) {
        this.#roster.setting.warn(
          'too-many-particles',
          `a view has over ${MOST_DRAWN} particles, so the farthest emitters are left out`,
        );
        return;
      }
      if (!this.#advance(system)) continue;
      for (const [layer, stream] of system.streams.entries()) {
        const manner = stream.shown ? this.#manners.ofStream(stream, time) : null;
        if (manner) shown.push({ manner, distance: manner.mesh ? Infinity : distance, layer, system, stream });
        count += stream.swarm.size;
      }
    }
  }

  /** Returns whether it is up to date. */
  #advance(system: System): boolean {
    system.seen = this.#time;
    const late = this.#frames.hurried && this.#time - system.time > 0.25;
    const waits = late && this.#replayed > REPLAY_MS;
    this.#drawn.unfinished ||= waits;
    if (waits) return false;
    const start = late ? performance.now() : 0;
    system.advanceTo(this.#time);
    if (late) this.#replayed += performance.now() - start;
    return true;
  }

  #addSprites(shown: Shown[], { view, density }: DrawerView, sight: Sight): void {
    const time = this.#time;
    for (const sprite of this.#roster.sprites.byNode.values()) {
      const { values, position } = sprite;
      const manner =
        sprite.shown && sprite.sector === (view.sector ?? null) && this.#manners.ofSprite(sprite, time, density);
      if (!manner) continue;
      const distance = sight.distanceTo(position);
      const height =
        manner.numbers[Style.Size * 4] * (values.unit === 'px' ? sight.pixelAt(sight.depthOf(position)) : 1);
      const across = manner.numbers[Style.Size * 4 + 3] * (0.5 + Math.abs(values.anchor[0] - 0.5));
      if (!sight.holdsSphere(position, height * (across + 0.5 + Math.abs(values.anchor[1] - 0.5)))) continue;
      this.#drawn.moving ||= values.frameRate > 0 && cellAt(sprite, time).playing;
      // Those on top still have an order among themselves.
      shown.push({ manner, distance: values.onTop ? distance - 1e9 : distance, layer: 0, position });
    }
  }

  #submit(shown: readonly Shown[], sight: Sight): Drawn[] {
    const drawn: { object: Call; distance: number; readsDepth: boolean; triangles: number }[] = [];
    let before: Manner | undefined;
    for (const item of shown) {
      const { manner, distance } = item;
      const stretch =
        'stream' in item
          ? this.#records.addStream(item.system, item.stream, manner, sight.eye, distance)
          : this.#records.addSprite(item.position, manner);
      // Under `ready`, even an empty one has its shader built.
      if (stretch.count === 0 && this.#calls.has(manner)) continue;
      let last = drawn[drawn.length - 1];
      if (shown.length <= FEW || before?.id !== manner.id || !continues(last.object, stretch, manner)) {
        const firstStyle = stretch.style - (stretch.style % STYLES);
        const object = Object.assign(this.#calls.next(manner), { firstRecord: stretch.first, firstStyle, records: 0 });
        last = { object, distance, readsDepth: manner.variant.soft, triangles: 0 };
        drawn.push(last);
      }
      last.object.records += stretch.count;
      last.distance = distance;
      last.triangles += stretch.count * (manner.mesh?.geometry.triangleCount ?? 2);
      before = manner;
    }
    return drawn;
  }

  rare(): readonly Drawn[] {
    const [{ systems, sprites }, manners, time] = [this.#roster, this.#manners, this.#time];
    return [
      ...systems.flatMap(({ streams }) => streams.flatMap((stream) => manners.ofStream(stream, time) ?? [])),
      ...[...sprites.byNode.values()].flatMap((sprite) => manners.ofSprite(sprite, time, 1) ?? []),
    ].map((manner) => ({ object: this.#calls.blank(manner), distance: 0, readsDepth: manner.variant.soft }));
  }

  end(): void {
    this.#records.end();
  }

  dispose(): void {
    for (const part of [this.#calls, this.#records, this.#manners]) part.dispose();
  }
}

function continues(
  { firstRecord, records, firstStyle }: Call,
  { first, style }: Stretch,
  { variant }: Manner,
): boolean {
  return first === firstRecord + records * texelsOf(variant) && style - (style % STYLES) === firstStyle;
}

/** `follow` is the plugin's last step of a frame, which a picture that is taken between frames needs too. */
export function install(context: PluginContext, roster: Roster, follow: () => void): void {
  let rendering = false;
  const frames: Frames = { hurried: false, catchUp: () => rendering || follow() };
  const during = (now: boolean) => (frame: { forced: boolean }) => {
    rendering = now;
    frames.hurried = now && !frame.forced;
  };
  context.on('render', during(true), { order: -Number.MAX_VALUE });
  context.on('render', during(false), { order: Number.MAX_VALUE });
  context.add(Drawers, { name: 'particles', create: (tools) => new ParticleDrawing(tools, roster, frames) });
}
