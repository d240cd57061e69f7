import type { CoreEngine } from '../../core/engine.ts';
import type { Point } from '../../core/plugin.ts';

/** Adds a value at a point until the function returned is called. Only a whole plugin can be removed, so it gets one. */
export function lend<T>(engine: CoreEngine, name: string, point: Point<T>, value: T): () => void {
  const plugin = `debug: ${name}`;
  engine
    .use({ name: plugin, setup: (context) => context.add(point, value) })
    .catch((error) => engine.reporter.error(error, 'debug'));
  return () => engine.remove(plugin);
}
