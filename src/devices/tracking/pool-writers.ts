import { messageOf } from '../../core/errors.ts';
import type { PluginContext } from '../../core/plugin.ts';
import type { PoolWriter } from '../../pool/keys.ts';
import { Pool } from '../../pool/service.ts';
import type { PoolInput, PoolType } from '../../pool/types.ts';
import type { Sensor, ValueReport } from './sensor.ts';

/** A pool never gives a key back, and stray markers must leave room for the program's own. */
const MOST_KEYS = 2048;

/** Writes each report to the engine's pool, if it has one. */
export class PoolWriters {
  readonly #context: Pick<PluginContext, 'engine' | 'warn'>;
  #pool: Pool | undefined;
  /** Null for a key that was refused. */
  readonly #writers = new Map<string, PoolWriter<PoolType> | null>();

  constructor(context: Pick<PluginContext, 'engine' | 'warn'>) {
    this.#context = context;
  }

  write({ id }: Sensor, report: ValueReport): void {
    if (report.kind === 'pose') this.#set(id, 'pose', report);
    else if (report.kind === 'button') this.#set(`${id}/button${report.button}`, 'boolean', report.pressed);
    else if (report.kind === 'analog') this.#set(`${id}/channels`, 'numbers', report.channels);
    else this.#set(`${id}/force`, 'vec3', report.force);
  }

  /** A pose is held, and all else comes to rest. */
  rest({ id }: Sensor): void {
    for (const name of this.#writers.keys()) if (name.startsWith(`${id}/button`)) this.#set(name, 'boolean', false);
    const channels =
      this.#writers.get(`${id}/channels`) && this.#pool?.reader(`devices/${id}/channels`, 'numbers').get();
    if (channels) this.#set(`${id}/channels`, 'numbers', new Float64Array(channels.length));
    if (this.#writers.has(`${id}/force`)) this.#set(`${id}/force`, 'vec3', [0, 0, 0]);
  }

  #set<Type extends PoolType>(name: string, type: Type, value: PoolInput<Type>): void {
    const { engine, warn } = this.#context;
    const pool = engine.extensions(Pool).at(-1);
    // A pool that has been removed has let its writers go.
    if (pool !== this.#pool) this.#writers.clear();
    this.#pool = pool;
    if (!pool) return;
    if (!this.#writers.has(name) && this.#writers.size === MOST_KEYS)
      return void warn('devices-pool', `Devices have ${MOST_KEYS} keys in the pool, and get no more.`);
    try {
      if (!this.#writers.has(name)) this.#writers.set(name, null).set(name, pool.writer(`devices/${name}`, type));
      this.#writers.get(name)?.set(value as never);
    } catch (error) {
      warn('devices-pool', `devices/${name} is not written to the pool: ${messageOf(error).split(', not ')[0]}`);
    }
  }

  close(): void {
    for (const writer of this.#writers.values()) writer?.release();
  }
}
