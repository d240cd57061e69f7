import { SoundSource } from '../audio/components.ts';
import { CycloramaError } from '../core/errors.ts';
import { UNSAVED } from '../core/facts.ts';
import { NetEvents, refuse } from '../net/commands.ts';
import { Presence } from '../net/components.ts';
import type { Observed } from '../net/plugin.ts';
import { Net } from '../net/service.ts';
import { type Checkpoint, checkpoint } from '../replay/checkpoint.ts';
import { ReplayCommands, ReplayEvents, type RoomReplayState } from '../replay/commands.ts';
import { Debriefing } from '../replay/debriefing.ts';
import { Player } from '../replay/player.ts';
import { type Recording, type RecordOptions, record } from '../replay/recording.ts';
import { PEOPLES, type Rewinder, rewinderOf } from '../replay/rewind.ts';
import { openRun, type Run } from '../replay/run.ts';
import type { Replay } from '../replay/service.ts';
import type { Herald } from './herald.ts';
import type { Ledger } from './ledger.ts';
import { type Tape, tapeInMemory } from './tapes.ts';

export interface DebriefOptions {
  /** Gives the place of each new recording. Unless given, they are kept in memory. */
  newTape?(): Tape;
  /** A recording that has built the room's world, and that it shows for as long as it is open. */
  showing?: Showing;
  /** False for a bare model, whose exposure a viewer chooses. */
  lit?: boolean;
}

/** A player, and the way to what it tells. */
export interface Showing {
  readonly player: Player;
  listener?: Pick<Herald, 'add'> & { changed(): void };
}

/** In seconds: how often everyone is told where a replay is, while it plays. */
const TELLING = 1;
const MOST_MARKS = 2000;
/** What only talks, or runs the room, goes on in a replay. */
const HARMLESS = /^(replay\.|net\.(chat|rename|mute|remove|setRole|gather|lead|present|links)$)/;

/** A client would take them for news of those who are there now. Its bar shows them, as marks. */
const ONLY_MARKED: ReadonlySet<string> = new Set([NetEvents.joined.name, NetEvents.left.name, NetEvents.chat.name]);

/** Has a room's engine show a run, paused at its start. Those are the room's own assets that `from` still knows. */
export function show(engine: Observed, run: Run, from?: Recording): Showing {
  const showing: Showing = {
    player: new Player(engine, run, {
      inPlace: true,
      original: from && ((id) => from.inventory.original(id)),
      eventTypes: from?.eventTypes,
      emit: ({ type, value, node }) => ONLY_MARKED.has(type.name) || showing.listener?.add(type, value, { node }),
      changed: () => showing.listener?.changed(),
    }),
  };
  return showing;
}

/** Records a room, rewinds it, and replays a recording to everyone in it. */
export class Debrief implements Debriefing {
  readonly #engine: Observed;
  readonly #parts: { herald: Herald; ledger: Ledger };
  readonly #options: DebriefOptions;
  readonly #rewinder: Rewinder;
  #latest: { recording: Recording; tape: Tape | null; read(): Uint8Array } | undefined;
  #showing: Showing | undefined;
  /** The live world, while a replay has its place. */
  #live: Checkpoint | undefined;
  /** What has been asked for inside a transaction or a frame, and waits for the next tick. */
  readonly #deeds: (() => void)[] = [];
  #told = { text: '', since: 0, isDue: false };

  /** @internal */
  constructor(engine: Observed, parts: { herald: Herald; ledger: Ledger }, options: DebriefOptions) {
    this.#engine = engine;
    this.#parts = parts;
    this.#options = options;
    this.#rewinder = rewinderOf(engine);
    void engine.use({ name: 'debriefing', setup: (context) => context.provide(Debriefing, this) });
    this.#handleCommands();
    if (!options.showing) return;
    this.#begin(options.showing);
    // So that clients are ready to hear before the first one-shot comes.
    if (options.showing.player.run.components.has(SoundSource.schema.name))
      engine.world.spawn({ id: 'replay:one-shot', tags: [UNSAVED] }, SoundSource({ playing: false }));
  }

  get recording(): Recording | null {
    return this.#latest?.recording.active ? this.#latest.recording : null;
  }

  get player(): Replay | null {
    return this.#showing?.player ?? null;
  }

  record(options: Omit<RecordOptions, 'write' | 'self'> = {}): void {
    this.#checkLive();
    this.#later(() => {
      if (!this.#showing) this.startRecording(options);
    });
  }

  /** @internal */
  startRecording(options: RecordOptions = {}): void {
    this.#checkLive();
    this.#endRecording();
    const tape = (this.#options.newTape ?? tapeInMemory)();
    try {
      const recording = record(this.#engine, {
        lit: this.#options.lit,
        ...options,
        write: (bytes) => tape.write(bytes),
      });
      this.#latest = { recording, tape, read: () => tape.read() };
    } catch (error) {
      tape.close();
      throw error;
    }
  }

  stopRecording(): void {
    if (this.recording) this.#checkLive();
    this.#later(() => this.#showing || this.#endRecording());
  }

  #endRecording(): void {
    if (!this.#latest?.tape) return;
    this.#latest.recording.stop();
    this.#latest.tape.close();
    this.#latest.tape = null;
  }

  replay(run?: Run): void {
    this.#checkLive();
    if (!run && !this.#latest) refuse('nothing has been recorded', 'Record the room first.');
    this.#later(() => {
      if (this.#showing) return;
      const from = run ? undefined : this.#latest;
      from?.recording.flush();
      const shown = run ?? openRun(from?.read() as Uint8Array);
      this.#live = checkpoint(this.#engine);
      this.#begin(show(this.#engine, shown, from?.recording));
    });
  }

  resume(): void {
    if (this.#options.showing) refuse('this room only shows a recording');
    this.#later(() => this.#end());
  }

  rewind(seconds: number): void {
    const far = ReplayCommands.rewind.payload.parse(seconds, 'rewind');
    this.#checkLive();
    if (this.#rewinder.reach === 0) refuse('there is nothing to go back to');
    this.#later(() => this.#showing || this.#rewinder.back(far));
  }

  #checkLive(): void {
    if (this.#showing) refuse('a replay is being shown', 'Go back to the live world first.');
  }

  /** A transaction that is undone takes its deeds back. */
  #later(deed: () => void): void {
    this.#deeds.push(deed);
    this.#engine.world.store.history.log?.push(() => {
      if (this.#deeds.includes(deed)) this.#deeds.splice(this.#deeds.indexOf(deed), 1);
    });
  }

  #handleCommands(): void {
    const net = this.#engine.get(Net);
    net.handle(ReplayCommands.record, (starts) => (starts ? this.record() : this.stopRecording()));
    net.handle(ReplayCommands.mark, (label) => (this.recording ?? refuse('nothing is being recorded')).mark(label));
    net.handle(ReplayCommands.replay, (starts) => (starts ? this.replay() : this.resume()));
    net.handle(ReplayCommands.rewind, (seconds) => this.rewind(seconds));
    net.handle(ReplayCommands.transport, ({ time, speed, paused }) => {
      if (!this.#showing) refuse('no replay is being shown');
      this.#later(() => {
        const { player } = this;
        if (player && speed !== null) player.speed = speed;
        if (player && time !== null) player.seek(time);
        if (player && paused !== null) player.paused = paused;
      });
    });
  }

  #begin(showing: Showing): void {
    const [{ player }, { herald, ledger }] = [showing, this.#parts];
    this.#showing = showing;
    // A crash in the middle of a replay must leave the live world in the store.
    ledger.isHeld = true;
    if (this.recording) this.recording.hearsChat = false;
    showing.listener = { add: (...notice) => herald.add(...notice), changed: () => (this.#told.isDue = true) };
    try {
      player.seek(0);
      player.paused = true;
      herald.add(ReplayEvents.marks, player.marks.slice(0, MOST_MARKS), { keep: 1 });
      this.#play(player, 0);
    } catch (error) {
      this.#end();
      throw error;
    }
  }

  #end(): void {
    if (!this.#live) return;
    this.#showing?.player.close((node) => node.get(Presence)?.replayed === true);
    this.#live.restore({ keep: PEOPLES });
    this.#showing = this.#live = undefined;
    this.#parts.ledger.isHeld = false;
    if (this.recording) this.recording.hearsChat = true;
  }

  /** Clients cannot run their clocks backwards, so they are paused, and told each time. */
  #play(player: Player, seconds: number): void {
    player.advance(seconds * Math.abs(player.speed));
    player.setClock();
    Object.assign(this.#engine.clock, { scale: Math.abs(player.speed), paused: player.paused || player.speed < 0 });
  }

  /** @internal Throws if the room may not now carry out a command, or with no name a transaction. */
  check(command?: string): void {
    if (this.#showing && !HARMLESS.test(command ?? ''))
      throw new CycloramaError('refused', 'a replay is being shown', { remedy: 'Wait for the live world.' });
  }

  /** @internal Runs a tick. Returns whether a replay has had it, in place of the live world. */
  tick(seconds: number): boolean {
    for (const deed of this.#deeds.splice(0)) {
      try {
        deed();
      } catch (error) {
        this.#engine.reporter.error(error, 'replay');
      }
    }
    const { player } = this;
    if (player) this.#play(player, seconds);
    // With a live world, its script hears of who has come and gone once that is back.
    if (this.#options.showing) this.#engine.world.events.deliver();
    this.#tell(seconds);
    return player !== null;
  }

  #tell(seconds: number): void {
    const [{ player }, told] = [this, this.#told];
    const standing = { recording: this.recording !== null, recorded: !!this.#latest, replaying: !!player };
    const text = Object.values(standing).join('');
    told.since += player?.paused === false ? seconds : 0;
    // A room that has never recorded says nothing.
    if (!told.isDue && told.since < TELLING && (text === told.text || !(this.#latest ?? player ?? told.text))) return;
    const { time = 0, duration = 0, speed = 1, paused = true } = player ?? {};
    const state: RoomReplayState = { ...standing, live: !this.#options.showing, time, duration, speed, paused };
    this.#parts.herald.add(ReplayEvents.state, state, { keep: 1 });
    this.#told = { text, since: 0, isDue: false };
  }

  /** @internal Puts the live world back, so that it is what the room stores. */
  close(): void {
    this.#end();
    this.#endRecording();
  }
}
