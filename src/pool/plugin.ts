import { field } from '../core/fields.ts';
import type { Plugin } from '../core/plugin.ts';
import { SavedStates } from '../saving/points.ts';
import { Bindings } from './bindings.ts';
import { createPool, type PoolOptions, type SavedPool } from './pool.ts';
import { Pool } from './service.ts';

/** After devices have been heard and before the rig is placed; and after all else has moved. */
const ORDER = { read: -1150, write: 5000 };

/** Provides the service `Pool`, runs `PoolBinding`, and saves the pool with a running world. */
export function pool(options: PoolOptions = {}): Plugin {
  return {
    name: 'pool',
    setup(context) {
      const values = createPool(options);
      const bindings = new Bindings(context.engine, values, context.warn);
      context.provide(Pool, values);
      context.add(SavedStates, {
        name: 'pool',
        field: field.json({ default: {} }),
        save: () => values.save(),
        restore: (saved) => void values.restore(saved as SavedPool),
      });
      context.on('input', () => bindings.read(), { order: ORDER.read });
      context.on('late', () => bindings.write(), { order: ORDER.write });
      context.onDispose(() => values.close());
    },
  };
}
