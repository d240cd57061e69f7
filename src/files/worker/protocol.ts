import type { ModelData } from '../model-data.ts';
import type { ReadOptions } from '../reader.ts';

/** A worker parses and nothing else: it asks the thread that started it for every byte. */
export type Request =
  | { ask: 'chunk'; spare?: ArrayBuffer }
  | { ask: 'bytes' }
  | { ask: 'sideFile'; reference: string; from?: string }
  | { ask: 'decoder'; name: string };

export type ToWorker =
  { type: 'start'; name: string; options: ReadOptions } | { type: 'answer'; id: number; value: unknown };

export type FromWorker =
  | { type: 'request'; id: number; request: Request }
  | { type: 'done'; model: ModelData }
  /** The parts of an error, since its class does not cross threads. */
  | { type: 'failed'; code: string; problem: string; remedy: string; file?: string; place?: string };

/** The two calls that Node's ports and the web's share in spirit but not in name. */
export interface Port<Sent, Received> {
  send(message: Sent, transfer?: ArrayBuffer[]): void;
  listen(listener: (message: Received) => void): void;
}
