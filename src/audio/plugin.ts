import { DebugViews } from '../core/debugging.ts';
import type { CoreEngine } from '../core/engine.ts';
import { field, invalid } from '../core/fields.ts';
import { Node } from '../core/node.ts';
import { type Plugin, Preparations } from '../core/plugin.ts';
import { Schema } from '../core/schema.ts';
import { AfterRestore } from '../saving/points.ts';
import type { Observer } from '../scene/observer.ts';
import { SoundSource, VOICING, type Voicing } from './components.ts';
import { BAD_SOUND, durationOf, measure } from './durations.ts';
import { Hearing } from './hearing/hearing.ts';
import { Buffers } from './playback/buffers.ts';
import { Output } from './playback/output.ts';
import { LocalSounds, type Playing, type PlayOptions, Sounds, VoiceOutlet } from './service.ts';
import { SharedShots } from './shared-shots.ts';
import { Sound } from './sound.ts';
import { positionAt, Timekeeper } from './timekeeper.ts';

export interface AudioOptions {
  /** An `AudioContext` or `OfflineAudioContext` of your own, or null for silence. Unless given, one is made when needed. */
  context?: BaseAudioContext | null;
  /** The most sounds that play at once. 32 unless given. */
  voices?: number;
  /** The most rays cast in a frame, to find what muffles. 8 unless given. */
  rays?: number;
  /** `hrtf`, unless given, suits headphones. `stereo` is plain panning, for loudspeakers. */
  panning?: 'hrtf' | 'stereo';
}

type Listening = CoreEngine & { readonly observer: Observer };
type Settings = Required<Omit<AudioOptions, 'context'>>;

const settingsSchema = new Schema<Settings, Partial<Settings>>('audio options', {
  voices: field.number({ default: 32, min: 1, max: 1024, integer: true }),
  rays: field.number({ default: 8, min: 0, integer: true }),
  panning: field.choice('hrtf', 'stereo'),
});
const voicingSchema = new Schema<Voicing, Partial<Voicing>>('play options', VOICING);
const [point, instant, flag] = [field.vec3(), field.instant(), field.boolean()];

/** Time is kept after scripts have written, and the listener is read after cameras have been placed. */
const ORDER = 2000;
const RANGE_COLORS = { full: '#ffe94d', 'a tenth': '#ff7a2e', silent: '#ff4d79', cone: '#d477ff', zone: '#35d6e8' };

function checkSound(sound: Sound): Sound {
  if (sound instanceof Sound) return sound;
  throw invalid('sound', 'a sound, from `sound()` or `await engine.loadSound()`', sound);
}

/** Plays `SoundSource`, `SoundZone` and one-shots. With no Web Audio, sources keep time silently. */
export function audio({ context: given, ...options }: AudioOptions = {}): Plugin<Listening> {
  const settings = settingsSchema.merge(settingsSchema.defaults, options);
  if (given && typeof given.createPanner !== 'function')
    throw invalid('audio options.context', 'an AudioContext, an OfflineAudioContext or null', given);
  return {
    name: 'audio',
    async setup(context) {
      const { engine } = context;
      const { world, clock } = engine;
      const warn = (message: string | undefined): void => {
        // The loader has told of the files that it opened.
        if (message && !engine.reporter.reports.some((report) => report.message === message))
          context.warn(BAD_SOUND, message);
      };
      const output = new Output(given, engine);
      const buffers = new Buffers(output, warn);
      const hearing = output.state === 'silent' ? null : new Hearing(engine, output, buffers, settings, context.warn);
      const timekeeper = new Timekeeper(world, clock);
      const shots = new SharedShots(world);
      const assets = world.cursor({ drawn: true });
      context.onDispose(() => {
        for (const part of [assets, timekeeper, hearing, output]) part?.close();
      });

      const measured = (sound: Sound): Promise<void> => engine.track(measure(sound).then(warn));
      const measureNew = (): Promise<void>[] => {
        const { addedAssets, editedAssets } = assets.take();
        if (addedAssets.size + editedAssets.size === 0) return [];
        return [...addedAssets, ...editedAssets.keys()].filter((asset) => asset instanceof Sound).map(measured);
      };
      const ending = (node: Node): void => hearing?.emitters.notice(node);
      const keepTime = (): void => {
        timekeeper.follow();
        timekeeper.finish(ending);
      };
      for (const phase of ['input', 'fixed', 'late'] as const) context.on(phase, keepTime, { order: ORDER });
      context.on(
        'late',
        ({ dt }) => {
          measureNew();
          hearing?.update(dt);
        },
        { order: ORDER },
      );
      context.add(AfterRestore, () => hearing?.reset());
      context.add(Preparations, async () => {
        await Promise.all(measureNew());
        await Promise.all(hearing?.soonNeeded().map((sound) => buffers.prepare(sound)) ?? []);
      });

      function play(sound: Sound, options: PlayOptions = {}, isLocal = false): Playing {
        const { at, sector = null, start = clock.time, ...rest } = options;
        let voicing = voicingSchema.merge(voicingSchema.defaults, { positional: at !== undefined, ...rest });
        if (at instanceof Node) world.checkOwn(at, 'at');
        if (sector) world.checkOwn(sector, 'sector');
        const place = at instanceof Node ? at : point.parse(at ?? [0, 0, 0], 'play options.at');
        instant.parse(start, 'play options.start');
        if (!durationOf(checkSound(sound))) void measured(sound);
        // Opened now, since some browsers start a context only within a gesture.
        const take = output.open() && hearing?.emitters.play(sound, voicing, start, place, sector);
        const shared = isLocal ? null : shots.play(sound, voicing, start, place, sector);
        return {
          set(changes) {
            voicing = voicingSchema.merge(voicing, changes);
            take?.revoice(voicing, clock.time);
            shared?.set(voicing);
          },
          stop() {
            take?.stop(clock.time);
            shared?.stop();
          },
        };
      }

      context.onDispose(shots.listen(clock, play));
      context.add(DebugViews, {
        name: 'sounds',
        about: 'How far each source carries, and zones.',
        legend: Object.entries(RANGE_COLORS),
        load: async () => (await import('./range-view.ts')).rangeView(world, RANGE_COLORS),
      });
      context.provide(VoiceOutlet, { open: () => output.open(), panning: settings.panning });

      context.provide(LocalSounds, {
        play: (sound, options) => play(sound, options, true),
        prepare: (sound) => buffers.prepare(sound),
      });
      context.provide(Sounds, {
        play: (sound, options) => play(sound, options),
        async prepare(sound) {
          shots.keep(checkSound(sound));
          await measured(sound);
          await buffers.prepare(sound);
        },
        durationOf: (sound) => durationOf(checkSound(sound)),
        positionOf(node) {
          world.checkOwn(node, 'node');
          timekeeper.follow();
          return positionAt(node.get(SoundSource) ?? SoundSource.schema.defaults, clock.time);
        },
        get state() {
          return output.state;
        },
        get volume() {
          return output.volume;
        },
        set volume(volume) {
          output.setLevel(VOICING.volume.parse(volume, 'volume'), output.muted);
        },
        get muted() {
          return output.muted;
        },
        set muted(muted) {
          output.setLevel(output.volume, flag.parse(muted, 'muted'));
        },
        get output() {
          return output.open()?.mix ?? null;
        },
        stats: hearing?.stats ?? { audible: 0, voices: 0, rays: 0 },
      });
      await Promise.all(measureNew());
    },
  };
}
