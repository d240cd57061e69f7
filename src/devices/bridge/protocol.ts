// What a bridge and its pages say to each other, beside `Hello`, `Welcome`, `Beat` and `Bye` of net/wire.ts.
import type { Report } from '../reports.ts';
import type { Roles } from '../roles.ts';

/** Raise it with any change to a message. */
export const BRIDGE_PROTOCOL = 1;

export const Word = {
  /** To a page: a `Batch`. The next follows its `Taken`. */
  Reports: 64,
  Taken: 65,
  /** The rest have a `LoopWord`. */
  OpenLoop: 66,
  Loop: 67,
  /** From a page it closes the loop. To a page it has the reason. */
  EndLoop: 68,
} as const;

export interface BridgeHello {
  protocol: number;
  key: string;
}

export interface BridgeWelcome {
  roles: Roles;
  hasLoop: boolean;
}

/** Each report, and how many it stands for. */
export type Batch = [report: Report, count: number][];

/** A page numbers its loops, so that what was on its way for the last is not taken for the next's. */
export type LoopWord = [serial: number, body?: unknown];
