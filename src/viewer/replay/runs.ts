import { messageOf } from '../../core/errors.ts';
import { Net } from '../../net/service.ts';
import { ReplayCommands } from '../../replay/commands.ts';
import type { Recording } from '../../replay/recording.ts';
import { rewinderOf } from '../../replay/rewind.ts';
import { Replay, RUN_EXTENSION } from '../../replay/service.ts';
import { download } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';
import { keepRun } from './keeping.ts';
import { ownTransport, RoomTransport, type Transport } from './transport.ts';

const PLUGIN = 'run recording';
const known = new WeakMap<Session, Runs>();

/** What one scene on show can record, replay and rewind: in this page, or by asking its room. */
export class Runs {
  /** Set in a room. */
  readonly room: RoomTransport | undefined;
  /** Set if the scene is a recording. */
  readonly file: Transport | undefined;
  readonly #session: Session;
  #own: Recording | undefined;

  static of(session: Session): Runs {
    if (!known.has(session)) known.set(session, new Runs(session));
    return known.get(session) as Runs;
  }

  private constructor(session: Session) {
    const { engine } = session;
    const replay = engine.extensions(Replay).at(-1);
    this.#session = session;
    this.file = replay && ownTransport(engine, replay);
    this.room = session.room ? new RoomTransport(engine) : undefined;
    if (!replay && !this.room) rewinderOf(engine);
  }

  /** Set while a replay is on show. */
  get transport(): Transport | undefined {
    return this.room?.state.replaying ? this.room : this.file;
  }

  get isRecording(): boolean {
    return this.room?.state.recording ?? this.#own !== undefined;
  }

  /** Of this page's own recording. */
  get duration(): number | undefined {
    return this.#own?.duration;
  }

  async record(title: string): Promise<void> {
    const { engine, stage } = this.#session;
    if (this.room) return engine.get(Net).command(ReplayCommands.record, true);
    const { record } = await import('../../replay/recording.ts');
    if (this.#own || engine.disposed) return;
    const [name, pieces] = [title.replace(/(\.world)?\.\w+$/, '') + RUN_EXTENSION, [] as Blob[]];
    const ask = (event: Event): void => event.preventDefault();
    // As a plugin, it is also saved when the scene is closed or opened again.
    await engine.use({
      name: PLUGIN,
      setup: (context) => {
        const copy = keepRun(name, (error) =>
          context.warn('run-not-kept', `A crash would lose the rest of this recording: ${messageOf(error)}`),
        );
        const write = (bytes: Uint8Array): void => {
          pieces.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
          copy.add(pieces[pieces.length - 1]);
        };
        const recording = record(engine, { write, self: 'Viewer', lit: stage.isLit });
        this.#own = recording;
        addEventListener('beforeunload', ask);
        context.on('input', () => recording.active || engine.remove(PLUGIN));
        context.onDispose(() => {
          this.#own = undefined;
          removeEventListener('beforeunload', ask);
          recording.stop();
          download(name, new Blob(pieces));
          copy.end();
        });
      },
    });
  }

  async stop(): Promise<void> {
    const { engine } = this.#session;
    if (this.room) await engine.get(Net).command(ReplayCommands.record, false);
    else engine.remove(PLUGIN);
  }

  /** In a room. */
  replay(starts: boolean): Promise<void> {
    return this.#session.engine.get(Net).command(ReplayCommands.replay, starts);
  }

  async rewind(seconds: number): Promise<void> {
    const { engine } = this.#session;
    if (this.room) await engine.get(Net).command(ReplayCommands.rewind, seconds);
    else rewinderOf(engine).back(seconds);
  }
}
