import { Vector3 } from 'three';
import { Cameras } from '../../cameras/service.ts';
import type { ComponentType } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { Change, type Changes, type Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { InSector, Sector } from '../../scene/components.ts';
import type { Observer } from '../../scene/observer.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { SoundBus, SoundSettings, SoundSource, SoundZone } from '../components.ts';
import { durationOf } from '../durations.ts';
import type { Buffers } from '../playback/buffers.ts';
import { isLive, type Output } from '../playback/output.ts';
import type { Panning } from '../playback/panners.ts';
import { Reverbs } from '../playback/reverbs.ts';
import type { Sound } from '../sound.ts';
import { Buses } from './buses.ts';
import { Emitters } from './emitters.ts';
import { coneGain, distanceGain, dopplerRatio } from './laws.ts';
import { Listener } from './listener.ts';
import { Muffling } from './muffling.ts';
import { Routes } from './routes.ts';
import type { Emitter, Take } from './take.ts';
import { heardInstant, isFresh, Voices } from './voices.ts';
import { Zones } from './zones.ts';

type Host = CoreEngine & { readonly observer: Observer };
type Warn = (code: string, message: string) => void;

interface Limits {
  readonly voices: number;
  readonly rays: number;
  readonly panning: Panning;
}

/** -80 dB. */
const FAINTEST = 1e-4;
/** +80 dB. Web Audio throws on a gain that single precision cannot hold. */
const LOUDEST = 1e4;
/** Loops this many metres out of earshot are looked at only when the listener has moved half as far. */
const SLACK = 10;
/** A voice is scheduled this many seconds, and two frames, before its sound arrives. */
const LOOKAHEAD = 0.03;
/** When a delay changes by this many seconds more than the frame lasted, its voices cross-fade to the new position. */
const JUMP = 0.1;
/** After this many milliseconds with no frame, as in a hidden tab, the clock is taken to have stopped. */
const STALL = 2000;
const FIXTURES: readonly ComponentType[] = [SoundBus, SoundZone, SoundSettings];

const [velocity, leaving] = [new Vector3(), new Vector3()];

/** Works out what the listener hears in each frame, and has the voices play it. It writes nothing to the world. */
export class Hearing {
  readonly emitters: Emitters;
  readonly stats = { audible: 0, voices: 0, rays: 0 };
  readonly #engine: Host;
  readonly #output: Output;
  readonly #buffers: Buffers;
  readonly #limits: Limits;
  readonly #warn: Warn;
  readonly #listener = new Listener();
  readonly #routes = new Routes(this.#listener);
  readonly #buses = new Buses();
  readonly #zones = new Zones();
  readonly #reverbs = new Reverbs();
  readonly #voices: Voices;
  readonly #muffling: Muffling;
  /** Where the listener was when emitters were last all looked at. */
  readonly #anchor = { position: new Vector3(), sector: null as Node | null };
  #cursor: Cursor;
  #fixtures: Node[] = [];
  #settingsIn = new Map<Node | null, typeof SoundSettings.schema.defaults>();
  #settings = SoundSettings.schema.defaults;
  #isUnlocking = false;
  #watchdog: ReturnType<typeof setInterval> | undefined;

  constructor(engine: Host, output: Output, buffers: Buffers, limits: Limits, warn: Warn) {
    this.#engine = engine;
    this.#output = output;
    this.#buffers = buffers;
    this.#limits = limits;
    this.#warn = warn;
    this.emitters = new Emitters(engine.clock);
    this.#voices = new Voices(limits.voices, limits.panning, buffers, this.#listener);
    this.#muffling = new Muffling(engine.world, this.#listener);
    this.#cursor = engine.world.cursor({ drawn: true, moves: true });
  }

  update(dt: number): void {
    const { emitters, stats } = this;
    const { clock, world, observer } = this.#engine;
    const listener = this.#listener;
    this.#follow(this.#cursor.take());
    stats.audible = stats.voices = stats.rays = 0;
    if (this.#output.state === 'idle' && emitters.awake.size + this.#zones.all.length === 0) return;
    const graph = this.#output.open();
    if (!graph) {
      emitters.clear();
      return;
    }

    const gliding = this.#engine.extensions(Cameras).at(-1)?.gliding === true;
    listener.update(observer.camera, dt, this.#settings.speedOfSound, gliding);
    this.#settings =
      this.#settingsIn.get(listener.sector) ?? this.#settingsIn.get(null) ?? SoundSettings.schema.defaults;
    this.#routes.update(world);
    this.#zones.update(listener, emitters);
    const anchor = this.#anchor;
    if (this.#routes.any) emitters.wakeAll();
    if (anchor.sector !== listener.sector || anchor.position.distanceTo(listener.position) > SLACK / 2) {
      anchor.position.copy(listener.position);
      anchor.sector = listener.sector;
      emitters.wakeNear(anchor.position, anchor.sector, SLACK);
    }

    const speed = clock.paused ? 0 : clock.scale;
    const isRunning = this.#output.state === 'running';
    this.#isUnlocking = this.#output.isUnlocking;
    this.#voices.begin();
    for (const emitter of emitters.awake) this.#hear(emitter, dt, isRunning && speed > 0);
    stats.rays = this.#muffling.update(this.#voices.chosen, clock.time, this.#limits.rays);
    stats.voices = this.#voices.play(graph, clock.time, dt, speed);
    if (!isRunning) return;
    for (const { values, weight } of this.#zones.around)
      if (values.reverb * weight > 0) this.#reverbs.want(graph, values, values.reverb * weight);
    this.#reverbs.update(graph);
    if (isLive(graph.context)) this.#watchdog ??= this.#watchForStalls();
  }

  #watchForStalls(): ReturnType<typeof setInterval> {
    let frame = -1;
    return setInterval(() => {
      if (frame === this.#engine.clock.frame) this.#voices.silence();
      frame = this.#engine.clock.frame;
    }, STALL / 2);
  }

  #follow(changes: Changes): void {
    const { anyBits, components } = changes;
    if (anyBits === 0) return;
    const regrouped =
      (anyBits & (Change.Parent | Change.Visible)) !== 0 || components.has(Sector) || components.has(InSector);
    this.emitters.follow(changes, regrouped);
    let refitted = regrouped || FIXTURES.some((type) => components.has(type));
    if (anyBits & Change.Vacated) refitted ||= this.#fixtures.some((node) => !node.alive);
    if (anyBits & Change.Created && !refitted) {
      changes.forEachNode((node, bits) => {
        refitted ||= (bits & Change.Created) !== 0 && FIXTURES.some((type) => node.drawn(type));
      });
    }
    if (refitted) this.#readFixtures();
    else this.#zones.follow(changes);
  }

  #readFixtures(): void {
    const { world } = this.#engine;
    this.#fixtures = FIXTURES.flatMap((type) => world.queryDrawn(type));
    this.#buses.read(world, this.#warn);
    this.#zones.read(world);
    const { defaults } = SoundSettings.schema;
    const nodes = world.queryDrawn(SoundSettings).filter((node) => node.shown);
    this.#settingsIn = new Map(nodes.map((node) => [sectorOf(node), node.drawn(SoundSettings) ?? defaults]));
  }

  /** Offers those of an emitter's takes that can be heard, and drops those that are over. */
  #hear(emitter: Emitter, dt: number, sounding: boolean): void {
    const { takes, delay } = emitter;
    const { time } = this.#engine.clock;
    if (takes.length > 0) this.#propagate(emitter, time);
    const jumped = Math.abs(emitter.delay - delay) > dt + JUMP;
    let isNeeded = false;
    for (let index = takes.length - 1; index >= 0; index--) {
      const take = takes[index];
      const { voicing, sound } = take;
      const instant = heardInstant(take, time);
      const lead = take.leadAt(instant);
      const duration = durationOf(sound);
      if (duration === undefined || (this.#isUnlocking && isFresh(take, lead, dt))) take.awaited = true;
      if (jumped && voicing.positional) take.silence();
      const isPlayed = !voicing.loop && take.positionAt(instant) >= (duration ?? Infinity) && !isFresh(take, lead, dt);
      if (instant >= take.until || take.until <= take.since || (take.voice ? take.voice.ended : isPlayed)) {
        take.silence();
        takes.splice(index, 1);
        continue;
      }
      const isFar = voicing.positional && !this.#routes.any && emitter.distance > voicing.maxDistance + SLACK;
      isNeeded ||= !(isFar && voicing.loop && take.until === Infinity);
      if (!duration || (lead > LOOKAHEAD + 2 * dt && !take.voice)) continue;
      take.gain = Math.min(this.#gainOf(take), LOUDEST);
      if (!(take.gain >= FAINTEST) || (sound.values.bytes && this.#buffers.hasFailed(sound))) continue;
      this.stats.audible++;
      if (sounding) this.#voices.offer(take);
    }
    if (!isNeeded) this.emitters.park(emitter);
  }

  #gainOf({ voicing, emitter, level }: Take): number {
    const gain = emitter.shown ? voicing.volume * level * this.#buses.gainOf(voicing.bus) : 0;
    return voicing.positional
      ? gain * distanceGain(voicing, emitter.distance) * coneGain(voicing, emitter.facing)
      : gain;
  }

  /** Finds where, when and how fast the emitter was when the sound that arrives now left it. */
  #propagate(emitter: Emitter, time: number): void {
    const { speedOfSound, doppler, delay } = this.#settings;
    const { path, trail, heardFrom, bearing } = emitter;
    const listener = this.#listener;
    if (!this.#routes.find(emitter.position, emitter.sector, path)) {
      emitter.distance = Infinity;
      trail.clear();
      return;
    }
    const slowness = delay ? 1 / speedOfSound : 0;
    trail.record(time, emitter.position, speedOfSound * path.scale);
    trail.heardAt(path.goal, time - path.rest * slowness, slowness / path.scale, heardFrom, velocity);
    const span = leaving.subVectors(path.goal, heardFrom).length();
    if (span > 0) leaving.divideScalar(span);
    else leaving.copy(listener.back);
    if (path.direct) bearing.copy(leaving).negate();
    else bearing.subVectors(path.mouth, listener.position).normalize();
    emitter.distance = path.rest + span / path.scale;
    emitter.delay = emitter.distance * slowness;
    emitter.facing = span > 0 ? emitter.forward.dot(leaving) : 1;
    const sourceSpeed = velocity.dot(leaving) / path.scale;
    emitter.doppler = dopplerRatio(doppler * listener.velocity.value.dot(bearing), doppler * sourceSpeed, speedOfSound);
  }

  /** The sounds of the nearest sources, playing or not, and of the nearest zones. */
  soonNeeded(): Sound[] {
    const { world, observer } = this.#engine;
    const ear = new Vector3(...(observer.camera?.worldPosition ?? [0, 0, 0]));
    const nearest = (nodes: Node[]): Node[] =>
      nodes
        .map((node) => {
          const isEverywhere = node.drawn(SoundSource)?.positional === false;
          return { node, distance: isEverywhere ? 0 : ear.distanceTo(new Vector3(...node.worldPosition)) };
        })
        .sort((a, b) => a.distance - b.distance)
        .slice(0, this.#limits.voices)
        .map(({ node }) => node);
    return [
      ...nearest(world.queryDrawn(SoundSource)).flatMap((node) => node.drawn(SoundSource)?.sound ?? []),
      ...nearest(world.queryDrawn(SoundZone)).flatMap((node) => node.drawn(SoundZone)?.ambience ?? []),
    ];
  }

  /** After a restore, nothing that was on its way belongs to the world any longer. */
  reset(): void {
    this.close();
    this.emitters.clear();
    this.#zones.clear();
    this.#cursor = this.#engine.world.cursor({ drawn: true, moves: true });
    this.#readFixtures();
  }

  close(): void {
    this.#voices.silence();
    this.#cursor.close();
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  }
}
