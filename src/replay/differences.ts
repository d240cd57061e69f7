// The records that take nodes from one tally's entries to another's.
import { factSchema } from '../core/facts.ts';
import type { NodeRecord } from '../net/patch.ts';
import type { Plain } from '../net/values.ts';
import type { Entry, Tally } from './tally.ts';

/** Leaves out the pose. With no `before`, the record is whole. */
export function recordBetween(id: string, before: Entry | undefined, now: Entry): NodeRecord {
  const { parent = null, scale, facts, add: components = {} } = now;
  if (!before) return { id, handle: 0, parent, scale, facts, add: components as Record<string, Plain> };
  const record: NodeRecord = { id };
  if (parent !== before.parent) record.parent = parent;
  if (scale !== before.scale) record.scale = scale ?? [1, 1, 1];
  if (facts !== before.facts) record.facts = { ...factSchema.defaults, ...facts };
  if (now.add === before.add) return record;
  for (const name of new Set([...Object.keys(before.add ?? {}), ...Object.keys(components)])) {
    const [old, fields = null] = [before.add?.[name], components[name]];
    if (old === fields) continue;
    // Only the fields that differ are written, or a collider would be rebuilt for each change beside it.
    if (old && fields && Object.keys(old).every((key) => key in fields)) {
      const changed = Object.entries(fields).filter(([key, value]) => value !== old[key]);
      record.set = { ...record.set, [name]: Object.fromEntries(changed) };
    } else record.add = { ...record.add, [name]: fields };
  }
  return record;
}

export function parentsFirst(records: ReadonlyMap<string, NodeRecord>, tally: Tally): NodeRecord[] {
  const [seen, ordered] = [new Set<string>(), [] as NodeRecord[]];
  for (const id of records.keys()) {
    const line: string[] = [];
    for (let at: string | null | undefined = id; at && !seen.has(at); at = tally.entry(at)?.parent) {
      seen.add(at);
      line.push(at);
    }
    for (const one of line.reverse()) if (records.has(one)) ordered.push(records.get(one) as NodeRecord);
  }
  return ordered;
}
