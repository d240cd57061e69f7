import type { FieldData } from '../../model-data.ts';
import { remember } from '../../remember.ts';
import type { Entry } from '../entry.ts';

/** A group that has no members. */
export const NOTHING = 'nothing';

interface Filter {
  groups: string[];
  wanted: ReadonlySet<string> | undefined;
  ignores: Set<string>;
}

function namesAt(entry: Entry, key: string): string[] {
  const names = entry.list(key);
  if (names.some((name) => typeof name !== 'string')) throw entry.fault('expected strings', key);
  return [...new Set(names as string[])];
}

/**
 * The fields for each of a file's filters. In glTF, what is in no system collides with everything, and Blender's exporter
 * lists the systems that every collider meets. So such a list becomes one of groups to ignore: as `collidesWith`, it would
 * let characters and all else from outside the file fall through.
 */
export function filtersOf(entries: readonly Entry[]): FieldData[] {
  const distinct = new Map<string, Filter>();
  const isCompared = entries.some((entry) => entry.has('collideWithSystems'));
  let names = 0;
  const filters = entries.map((entry) => {
    const lists = ['collisionSystems', 'collideWithSystems', 'notCollideWithSystems'].map((key) => namesAt(entry, key));
    const isListed = entry.has('collideWithSystems');
    return remember(distinct, JSON.stringify([lists, isListed]), () => {
      names += 1 + lists[0].length;
      if (isCompared) entry.faults.limit('collisionGroups', names, entry.place);
      return { groups: lists[0], wanted: isListed ? new Set(lists[1]) : undefined, ignores: new Set(lists[2]) };
    });
  });
  const members = [...distinct.values()].map((filter) => ({ filter, systems: [...filter.groups] }));
  for (const { wanted, ignores } of distinct.values()) {
    if (!wanted) continue;
    const meets = ({ systems }: (typeof members)[number]): boolean => systems.some((name) => wanted.has(name));
    const met = new Set(members.filter(meets).flatMap(({ systems }) => systems));
    for (const member of members) {
      const { filter, systems } = member;
      if (systems.length === 0 || meets(member)) continue;
      // Each of its systems may be shared with something that is met. Then it needs a group of its own.
      const name = systems.find((system) => !met.has(system)) ?? `only ${systems.join(' and ')}`;
      if (!filter.groups.includes(name)) filter.groups.push(name);
      ignores.add(name);
    }
  }
  const fields = new Map<Filter, FieldData>();
  return filters.map((filter) =>
    remember(fields, filter, () => ({ groups: filter.groups, ignores: [...filter.ignores] })),
  );
}
