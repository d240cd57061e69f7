import { FIXED_RATE } from '../core/clock.ts';
import type { ComponentType } from '../core/component.ts';
import type { CoreEngine } from '../core/engine.ts';
import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { Weather } from '../nature/weather/components.ts';
import { ForceField, PhysicsSettings } from '../physics/components/bodies.ts';
import { InSector, Mesh, Sector } from '../scene/components.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Wind } from '../scene/wind.ts';
import { Emitter, type EmitterValues, ParticleEffect, Sprite } from './components.ts';
import { Forces } from './forces.ts';
import { effectLayers, emitterLayers } from './layers.ts';
import { demandOf, limitOf, MOST_COLLIDING_IN_ALL, MOST_DEPTH } from './limits.ts';
import type { Memory } from './memory.ts';
import { PlacedSprites } from './sprites.ts';
import { keepTime, playsOnce, startEmitters, startSprites } from './starts.ts';
import { STEP } from './stream.ts';
import { type Layer, ROUNDING, type Setting, System, tickAt } from './system.ts';

/** A system that nobody has seen for this many seconds frees its particles. One that collides is slower to replay. */
const [IDLE, IDLE_COLLIDING] = [3, 20];

/** Keeps a system for each emitter and effect of a world, from the journal. */
export class Roster {
  readonly sprites = new PlacedSprites();
  systems: readonly System[] = [];
  /** Rises with each change that may show. */
  version = 0;
  /** Whether anything draws or reads particles. Until then only those that act on the world run. */
  watched = false;
  /** When the last picture was drawn. */
  pictured = -Infinity;
  readonly setting: Setting;
  readonly #engine: CoreEngine;
  readonly #emitters = new Map<Node, System>();
  readonly #effects = new Map<Node, System>();
  /** They take their edits up at the next fixed step. */
  readonly #edited = new Set<System>();
  /** Edits whose step has passed. They wait for the frame's poses, from which the births before them start. */
  readonly #due: { system: System; time: number; values: EmitterValues[] }[] = [];
  /** In this frame, and only within this fixed step. */
  readonly #moved = new Set<System>();
  readonly #stepped = new Set<System>();
  #stepping = false;
  /** Null while the world has none of these components, so that it pays nothing. */
  #cursor: Cursor | null = null;
  /** When poses were last read. */
  #followed = 0;

  constructor(engine: CoreEngine, memory: Memory, warn: Setting['warn']) {
    this.#engine = engine;
    this.setting = { engine, memory, forces: new Forces(), collidingShare: 1, warn };
  }

  /** Catches up with the world. */
  sync(): void {
    const { world, clock } = this.#engine;
    const { components, overrides } = world.store;
    const wanted = [Emitter, ParticleEffect, Sprite].some(
      (type) => components.get(type)?.size || overrides.byType.has(type),
    );
    if (!this.#cursor && !wanted) return;
    if (!this.#cursor) this.#followed = clock.time;
    this.#cursor ??= world.cursor({ drawn: true, moves: true });
    const changes = this.#cursor.take();
    if (!changes.empty) this.#apply(changes);
    if (wanted) return;
    this.#cursor.close();
    this.#cursor = null;
  }

  #apply(changes: Changes): void {
    const { components, removed, anyBits, bits } = changes;
    const { time } = this.#engine.clock;
    const created: Node[] = [];
    if (anyBits & Change.Created) changes.forEachNode((node, its) => its & Change.Created && created.push(node));
    const touched = (type: ComponentType): Node[] => [
      ...(components.get(type)?.keys() ?? []),
      ...created.filter((node) => node.drawn(type)),
    ];
    const rearranged =
      (anyBits & (Change.Visible | Change.Parent)) !== 0 || components.has(Sector) || components.has(InSector);
    const stirred = (node: Node): boolean => !node.alive || bits[node.index] > 0;

    if (
      rearranged ||
      this.setting.forces.nodes.some(stirred) ||
      touched(ForceField).length + touched(PhysicsSettings).length + touched(Wind).length > 0 ||
      touched(Weather).length > 0 ||
      this.systems.length === 0
    )
      this.#readForces();
    const lost = removed.length > 0 && this.systems.some(({ streams }) => streams.some(({ node }) => !node.alive));
    const [emitters, effects, sprites] = [touched(Emitter), touched(ParticleEffect), touched(Sprite)];
    // The next fixed step, which all frame rates agree on.
    const start = 0 - tickAt(-time) * STEP;
    startEmitters(emitters, Emitter, start);
    startEmitters(effects, ParticleEffect, start);
    startSprites(sprites, time);
    if (lost || emitters.length + effects.length > 0) this.#enrol(emitters.length > 0 || lost, effects);
    if (rearranged) for (const system of this.systems) this.#locate(system);
    const remeshed = removed.length > 0 || rearranged || touched(Mesh).length + changes.editedAssets.size > 0;
    for (const system of this.systems) {
      if (bits[system.node.index] & Change.Moved) (this.#stepping ? this.#stepped : this.#moved).add(system);
      if (
        system.streams.some(({ surface }) => surface && (remeshed || surface.hasNode(stirred)) && surface.isOutdated())
      )
        this.#edit(system);
    }
    if (this.sprites.update(changes, sprites, rearranged)) this.version++;
  }

  #readForces(): void {
    const { fell, blown, fields } = this.setting.forces.read(this.#engine.world);
    if (!fell && blown.length + fields.length === 0) return;
    for (const system of this.systems) {
      if (!system.node.alive) continue;
      if (fell || (system.isInTheOpen && blown.includes(system.sector))) this.#edit(system);
      else if (fields.some((field) => system.meets(field))) system.survey();
    }
  }

  #enrol(emitters: boolean, effects: readonly Node[]): void {
    if (emitters) {
      const all = emitterLayers(this.#engine.world, ({ name, id }) => {
        const why = `its \`from\` leads to no emitter of its own within ${MOST_DEPTH} steps`;
        this.setting.warn('lost-emitter', `sub-emitter "${name || id}" emits nothing, as ${why}`);
      });
      for (const node of new Set([...this.#emitters.keys(), ...all.keys()])) this.#put(Emitter, node, all.get(node));
    }
    for (const node of this.#effects.keys()) if (!node.alive) this.#put(ParticleEffect, node, undefined);
    for (const node of effects) this.#put(ParticleEffect, node, effectLayers(node));
    this.systems = [...this.#emitters.values(), ...this.#effects.values()];
    this.#shareCollisions();
    this.version++;
  }

  #put(type: System['type'], node: Node, layers: readonly Layer[] | undefined): void {
    const known = type === Emitter ? this.#emitters : this.#effects;
    const system = known.get(node);
    if (system && layers && system.fits(layers)) {
      if (layers.every(({ values }, index) => values === system.streams[index].latest)) return;
      const [{ start }, { time }] = [layers[0].values, this.#engine.clock];
      // One that is placed and then played goes off where it now is.
      if (start !== null && start !== system.streams[0].latest.start && start <= time + STEP)
        system.jump(Math.max(Math.min(start, time), this.#followed) - 2 * ROUNDING);
      for (const [index, stream] of system.streams.entries()) stream.latest = layers[index].values;
      this.#edit(system);
      return;
    }
    if (system) {
      system.sleep();
      for (const holder of [this.#edited, this.#moved, this.#stepped]) holder.delete(system);
      known.delete(node);
    }
    if (!layers) return;
    known.set(node, new System(this.setting, type, layers, sectorOf(node)));
    this.#locate(known.get(node) as System);
  }

  #edit(system: System): void {
    if (system.isNew) system.restart();
    else this.#edited.add(system);
    system.survey();
    this.version++;
  }

  #locate(system: System): void {
    const sector = sectorOf(system.node);
    for (const stream of system.streams) {
      if (stream.shown !== stream.node.shown) this.version++;
      stream.shown = stream.node.shown;
    }
    if (sector === system.sector) return;
    system.sector = sector;
    system.restart();
    this.version++;
  }

  #shareCollisions(): void {
    const solid = this.systems.filter(({ solid, ends }) => solid && ends > this.#engine.clock.time);
    const colliding = solid.flatMap(({ streams }) => streams.filter(({ collides }) => collides));
    const demand = colliding.reduce((sum, stream) => sum + Math.min(demandOf(stream), limitOf(stream)), 0);
    const share = Math.min(1, MOST_COLLIDING_IN_ALL / demand);
    if (share < 1)
      this.setting.warn(
        'too-many-particles',
        `colliding emitters emit fewer than they ask, to have ${MOST_COLLIDING_IN_ALL} particles in all`,
      );
    if (share === this.setting.collidingShare) return;
    this.setting.collidingShare = share;
    for (const system of solid) system.survey();
  }

  /** Whether it may be in the next picture, for all that is known. */
  #isWatched({ seen, solid, appeared }: System): boolean {
    return this.watched && Math.max(seen, appeared) >= this.pictured - (solid ? IDLE_COLLIDING : IDLE);
  }

  /** Between frames no time passes, so a system that is new has always been where it now is. */
  beginFrame(): void {
    this.sync();
    for (const system of this.#moved) if (system.isNew) system.restart();
  }

  beginStep(): void {
    this.sync();
    this.#stepping = true;
  }

  /** Takes edits up, and runs what collides. */
  fixedStep(): void {
    this.sync();
    const { world, clock } = this.#engine;
    // The weather's wind changes with no edit. Taking each change up costs as much as one, so that is done once a second.
    if (clock.tick % FIXED_RATE === 0 && this.#cursor && world.store.components.get(Weather)?.size) this.#readForces();
    const time = tickAt(clock.time) * STEP;
    let changed = this.#edited.size > 0;
    for (const system of this.systems) {
      const { solid, node, type } = system;
      if (solid && system.followStep(time)) this.#edited.add(system);
      if (solid && (this.#isWatched(system) || system.acts) && system.isOpenAt(time)) system.advanceTo(time, true);
      if (!system.finishesAt(time)) continue;
      changed = true;
      if (playsOnce(node, type)) keepTime(node, type, { emitting: false, start: null });
      node.world.events.emit(type.events.finished, {}, node);
    }
    for (const system of this.#edited) {
      if (system.solid) system.commit(time);
      else this.#due.push({ system, time, values: system.streams.map(({ latest }) => latest) });
    }
    if (this.#edited.size > 0) this.#edited.clear();
    if (changed) this.#shareCollisions();
  }

  /** What only fixed steps move is followed a step behind, as bodies are drawn, so that its path has no stops. */
  endStep(): void {
    this.sync();
    this.#stepping = false;
    const time = tickAt(this.#engine.clock.time) * STEP;
    for (const system of this.#stepped) {
      if (system.solid || system.isNew || this.#moved.has(system)) this.#moved.add(system);
      else if (system.follow(time, time + STEP)) this.#edit(system);
      this.version++;
    }
    if (this.#stepped.size > 0) this.#stepped.clear();
  }

  /** Notes where emitters are drawn. It comes last in a frame. */
  follow(): void {
    this.sync();
    const { time } = this.#engine.clock;
    for (const system of this.#moved) {
      if (system.isNew) system.restart();
      else if (!system.solid && system.follow(Math.min(this.#followed, time), time)) this.#edit(system);
      this.version++;
    }
    if (this.#moved.size > 0) this.#moved.clear();
    this.#followed = time;
    for (const { system, time: at, values } of this.#due.splice(0)) {
      if (system !== (system.type === Emitter ? this.#emitters : this.#effects).get(system.node)) continue;
      // A replay could not bring back what was emitted before a stop or a new start.
      const [now, next] = [system.streams[0].values, values[0]];
      const remembers = !now.emitting || !next.emitting || now.start !== next.start;
      if (((this.watched && remembers) || this.#isWatched(system)) && system.isOpenAt(at)) system.advanceTo(at);
      system.commit(at, values);
    }
    for (const system of this.systems) {
      if (system.solid && this.#isWatched(system) && system.isOpenAt(time)) system.advanceTo(time);
      else if (system.time > -Infinity && time > Math.max(system.time + IDLE, system.remembersUntil)) system.sleep();
    }
  }

  /** For when the clock and the nodes have jumped. */
  restart(): void {
    this.sync();
    this.#followed = this.#engine.clock.time;
    this.pictured = -Infinity;
    this.#edited.clear();
    this.#due.length = 0;
    for (const system of this.systems) system.restart();
    this.version++;
  }

  dispose(): void {
    this.#cursor?.close();
  }
}
