import { defineService, type Point } from '../core/plugin.ts';
import type { Recording, RecordOptions } from './recording.ts';
import type { Run } from './run.ts';
import type { Replay } from './service.ts';

/** What a room's script can do for itself of what a host's commands do. Each call takes effect at the room's next tick. */
export interface Debriefing {
  /** Null unless one is being made. */
  readonly recording: Recording | null;
  /** Null while the room is live. Its time, speed and pause are everyone's. */
  readonly player: Replay | null;
  /** Ends any recording, and starts another. */
  record(options?: Omit<RecordOptions, 'write' | 'self'>): void;
  stopRecording(): void;
  /** The live world waits, and everyone is shown a run: the room's latest, unless another is given. */
  replay(run?: Run): void;
  /** The live world is back as it was, and runs on. */
  resume(): void;
  /** The live world goes back so many seconds, or as far as it can. People stay where they are. */
  rewind(seconds: number): void;
}

/** `engine.get(Debriefing)`, on a server, once its room is open. */
export const Debriefing: Point<Debriefing> = defineService('debriefing');
