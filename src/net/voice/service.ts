import { messageOf } from '../../core/errors.ts';
import { defineService, type PluginContext, type Point } from '../../core/plugin.ts';
import type { Participant } from '../participant.ts';
import type { Observed } from '../plugin.ts';
import type { NetService } from '../service.ts';
import type { Ears } from './ears.ts';

export type VoiceState = 'off' | 'starting' | 'on' | 'refused' | 'unavailable';

/** In milliseconds: a level fades to nothing in this time, unless a louder one comes. */
const FADE = 300;
const FAILURES: Readonly<Record<string, readonly [VoiceState, string] | undefined>> = {
  NotAllowedError: ['refused', 'The microphone is not allowed for this page.'],
  NotFoundError: ['unavailable', 'No microphone is connected.'],
  NotReadableError: ['unavailable', 'The microphone is in use by another program, or cannot be opened.'],
};

/** Why nothing can be heard or said here. Empty if it can. */
function obstacle(): string {
  if (globalThis.isSecureContext === false)
    return 'Voice is off, because browsers allow it only on an https:// page or on localhost.';
  if (typeof AudioContext === 'undefined') return 'Voice needs a browser.';
  return typeof AudioDecoder === 'undefined' ? 'Voice is off, because this browser has no WebCodecs audio.' : '';
}

/** This participant's microphone. Others are heard whatever its state. */
export class VoiceService {
  /** Sends nothing, but keeps the microphone open. */
  muted = false;
  /** Sends only while `talking`. */
  pushToTalk = false;
  /** Set it while the key or button is down. */
  talking = false;
  readonly #context: PluginContext<Observed>;
  readonly #net: NetService;
  readonly #obstacle = obstacle();
  readonly #levels = new WeakMap<Participant, { level: number; at: number }>();
  #state: VoiceState = this.#obstacle ? 'unavailable' : 'off';
  #reason = this.#obstacle;
  #open: { stopper: AbortController; started: Promise<void> } | undefined;
  #ears: Promise<Ears | undefined> | undefined;

  /** @internal */
  constructor(context: PluginContext<Observed>, net: NetService) {
    this.#context = context;
    this.#net = net;
    if (!this.#obstacle) net.onVoice = (...heard) => this.#hear(...heard);
    context.onDispose(() => {
      this.stop();
      net.onVoice = null;
      void this.#ears?.then((ears) => ears?.close());
    });
  }

  get state(): VoiceState {
    return this.#state;
  }

  /** A sentence for the user, while it is `refused` or `unavailable`. */
  get reason(): string {
    return this.#reason;
  }

  /** Asks for the microphone. It never rejects: see `state` afterwards. */
  async start(): Promise<void> {
    if (this.#obstacle) return;
    if (this.#net.me?.role === 'spectator') this.#end('unavailable', 'A spectator has no voice in the room.');
    else if (!this.#open) {
      const stopper = new AbortController();
      [this.#state, this.#reason] = ['starting', ''];
      this.#open = { stopper, started: this.#capture(stopper.signal) };
    }
    await this.#open?.started;
  }

  /** Gives the microphone back. */
  stop(): void {
    if (this.#open) this.#end('off', '');
  }

  /** How loudly someone is speaking, from 0 to 1, however far they are. It is 0 for those whose voice is not sent here. */
  levelOf(person: Participant): number {
    const { level = 0, at = 0 } = this.#levels.get(person) ?? {};
    return level * Math.max(1 - (performance.now() - at) / FADE, 0);
  }

  readonly #note = (person: Participant | null, level: number): void => {
    if (person && level >= this.levelOf(person)) this.#levels.set(person, { level, at: performance.now() });
  };

  #end(state: VoiceState, reason: string): void {
    this.#open?.stopper.abort();
    this.#open = undefined;
    [this.#state, this.#reason] = [state, reason];
  }

  get #isLive(): boolean {
    const { muted = true, role = 'spectator' } = this.#net.me?.presence ?? {};
    return !this.muted && !muted && role !== 'spectator' && (this.talking || !this.pushToTalk);
  }

  async #capture(signal: AbortSignal): Promise<void> {
    const net = this.#net;
    const failed = (error: unknown): void => {
      const other = ['unavailable', `The microphone could not be used: ${messageOf(error)}`] as const;
      if (!signal.aborted) this.#end(...(FAILURES[(error as Error).name] ?? other));
    };
    try {
      const { openMicrophone } = await import('./microphone.ts');
      await openMicrophone(
        {
          failed,
          isLive: () => this.#isLive,
          heard: (level) => this.#note(net.me, level),
          send: (sequence, packet) => net.backend.sendVoice?.(sequence, packet),
        },
        signal,
      );
      if (!signal.aborted) this.#state = 'on';
    } catch (error) {
      failed(error);
    }
  }

  #hear(person: Participant, sequence: number, packet: Uint8Array): void {
    const report = (error: unknown): undefined => void this.#context.engine.reporter.error(error, 'voice');
    this.#ears ??= import('./ears.ts').then(({ Ears }) => new Ears(this.#context, this.#note), report);
    this.#ears.then((ears) => ears?.hear(person, sequence, packet)).catch(report);
  }
}

/** `engine.get(Voice)`, once the plugin `net()` is installed. */
export const Voice: Point<VoiceService> = defineService('voice');
