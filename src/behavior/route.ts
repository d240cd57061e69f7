import { CycloramaError } from '../core/errors.ts';
import type { Json } from '../core/fields.ts';
import type { Node } from '../core/node.ts';
import { changedKeys } from '../core/schema.ts';
import { type Route, Routes } from './components/routes.ts';
import type { Graph } from './graph/graph.ts';
import { checkRoute } from './graph/wiring.ts';

/** @internal Of each world whose engine has `behavior()`. */
export const graphs = new WeakMap<Node['world'], Graph>();

/**
 * Adds a route to the `Routes` of `from`, and returns a function that takes it away. It throws if a port is not there or the two do
 * not fit, so add the components first.
 */
export function route(from: Node, output: string, to: Node, input: string, value: Json = null): () => void {
  const vocabulary = graphs.get(from.world)?.vocabulary;
  if (!vocabulary) {
    throw new CycloramaError('missing-plugin', 'routes need the plugin "behavior"', {
      remedy: 'Add behavior() from "cyclorama/behavior" to `createEngine`, or to a script\'s `plugins`.',
    });
  }
  from.world.checkOwn(to, 'to');
  const [added] = Routes({ list: [{ output, to: to === from ? null : to, input, value }] }).values.list;
  checkRoute(from, added, vocabulary);
  const isOther = (other: Route): boolean => changedKeys(other, added).length > 0;
  const others = (): Route[] => from.get(Routes)?.list.filter(isOther) ?? [];
  from.set(Routes, { list: [...others(), added] });
  return () => {
    if (from.alive) from.set(Routes, { list: others() });
  };
}
