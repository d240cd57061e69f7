// What a running world has beside its nodes.
import { FIXED_RATE } from '../../core/clock.ts';
import { field, invalid, type Json } from '../../core/fields.ts';
import { Random } from '../../core/random.ts';
import type { Host } from '../host.ts';
import { objectAt } from './json.ts';
import { checkKeys } from './problems.ts';

const whole = field.number({ min: 0, max: Number.MAX_SAFE_INTEGER, integer: true });

export const STATE_FIELDS = {
  time: field.number({ min: 0, max: 1e12, unit: 's' }),
  frame: whole,
  tick: whole,
  scale: field.number({ default: 1, min: 0 }),
  paused: field.boolean(),
  seed: field.string({ default: '0' }),
  random: field.list(field.number({ min: 0, max: 2 ** 32 - 1, integer: true })),
  lastId: whole,
};

const state = field.record(STATE_FIELDS);

export type State = typeof state.default;

export function stateOf({ clock: { time, frame, tick, scale, paused }, random, world }: Host): State {
  return { time, frame, tick, scale, paused, seed: random.seed, random: random.snapshot(), lastId: world.lastId };
}

export function readState(json: Json): State {
  const given = objectAt(json, 'state');
  checkKeys(given, [...Object.keys(STATE_FIELDS), 'plugins'], 'state');
  const { plugins: _, ...rest } = given;
  const parsed = state.parse(rest, 'state');
  if (parsed.random.length !== 4 && given.random !== undefined)
    throw invalid('state.random', 'four numbers', parsed.random);
  // The next frame would run every fixed step that is missing.
  const due = Math.floor(parsed.time * FIXED_RATE + 1e-6);
  if (given.tick !== undefined && Math.abs(parsed.tick - due) > 1)
    throw invalid('state.tick', `${due}, to match the time`, parsed.tick);
  const random = given.random === undefined ? new Random(parsed.seed).snapshot() : parsed.random;
  return { ...parsed, random, tick: given.tick === undefined ? due : parsed.tick };
}

export function applyState({ clock, random, world }: Host, { time, frame, tick, scale, paused, ...rest }: State): void {
  clock.jump(time);
  Object.assign(clock, { frame, tick, scale, paused });
  random.restore(rest.random as [number, number, number, number], rest.seed);
  world.lastId = rest.lastId;
}
