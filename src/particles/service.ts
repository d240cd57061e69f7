import type { ComponentType } from '../core/component.ts';
import { CycloramaError } from '../core/errors.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { defineService, type Point } from '../core/plugin.ts';
import { Emitter, ParticleEffect } from './components.ts';
import { Block } from './memory.ts';
import type { Roster } from './roster.ts';
import { write } from './starts.ts';

export interface Particle {
  /** In the world. */
  readonly position: Vec3;
  readonly velocity: Vec3;
  /** In seconds. */
  readonly age: number;
}

export interface ParticleService {
  /** Starts each `Emitter` and `ParticleEffect` on and below a node afresh, by writing its `start`. */
  play(node: Node): void;
  /** The particles of a node's `Emitter` or `ParticleEffect` that now live, as they are drawn. */
  of(node: Node): Particle[];
}

/** `engine.get(Particles)`, once the plugin `particles()` is installed. */
export const Particles: Point<ParticleService> = defineService('particles');

function checkEmits(node: Node): void {
  if (node.drawn(Emitter) || node.drawn(ParticleEffect)) return;
  const remedy = 'Give it an Emitter or a ParticleEffect.';
  throw new CycloramaError('no-emitter', `node "${node.name || node.id}" has no particles`, { remedy });
}

/** @internal */
export function serviceOf(roster: Roster): ParticleService {
  const { engine, memory } = roster.setting;
  return {
    play(node) {
      engine.world.checkOwn(node, 'particles.play');
      const now = { emitting: true, start: engine.clock.time };
      const found: [Node, ComponentType][] = [];
      node.traverse((one) => {
        if (one.drawn(Emitter)?.from === null) found.push([one, Emitter]);
        if (one.drawn(ParticleEffect)) found.push([one, ParticleEffect]);
      });
      if (found.length === 0) checkEmits(node);
      for (const [one, type] of found) write(one, type, now);
    },
    of(node) {
      engine.world.checkOwn(node, 'particles.of');
      checkEmits(node);
      roster.watched = true;
      roster.sync();
      const found: Particle[] = [];
      const records = new Block(memory);
      for (const system of roster.systems) {
        for (const stream of system.streams.filter((one) => one.node === node)) {
          system.seen = engine.clock.time;
          system.advanceTo(engine.clock.time);
          const origin = node.worldPosition;
          const first = records.reserve((stream.swarm.size + 1) * 32) / 4;
          const end = first + system.pack(stream, origin, 0, 2, records.at) * 8;
          for (let at = first, { floats: f } = memory; at < end; at += 8) {
            const position: Vec3 = [f[at] + origin[0], f[at + 1] + origin[1], f[at + 2] + origin[2]];
            found.push({ position, velocity: [f[at + 4], f[at + 5], f[at + 6]], age: f[at + 7] });
          }
        }
      }
      records.free();
      return found;
    },
  };
}
