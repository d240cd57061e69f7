// A worker keeps its own copy of a relief, and is sent only what changes.
import { Heights, type Relief } from './heights.ts';
import { editedBetween } from './relief.ts';

export interface ReliefNews {
  /** Given when it differs from the last in more than its edits. */
  readonly relief?: Relief;
  /** The squares of edits that have changed; null for one that has gone. */
  readonly edits?: readonly (readonly [key: number, rises: Float32Array | null])[];
}

export function newsOf(sent: Relief | undefined, relief: Relief): ReliefNews {
  if (sent === relief) return {};
  if (!sent || !editedBetween(sent, relief)) return { relief };
  const keys = [...new Set([...sent.edits.keys(), ...relief.edits.keys()])];
  const changed = keys.filter((key) => sent.edits.get(key) !== relief.edits.get(key));
  return { edits: changed.map((key) => [key, relief.edits.get(key) ?? null]) };
}

/** In the worker. It edits the copy in place. */
export function withNews(before: Heights | undefined, { relief, edits = [] }: ReliefNews): Heights {
  const heights = relief ? new Heights(relief) : (before as Heights);
  const squares = heights.relief.edits as Map<number, Float32Array>;
  for (const [key, rises] of edits) {
    if (rises) squares.set(key, rises);
    else squares.delete(key);
  }
  return heights;
}
