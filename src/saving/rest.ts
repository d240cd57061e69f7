import type { Node } from '../core/node.ts';
import { LOCAL } from '../kernels/layout.ts';

const local = new Float64Array(LOCAL);

/** As `store.restLocalOf`, for loops over a whole world: it allocates nothing, and is good until the next call. */
export function restOf(node: Node): Float64Array {
  const { tree, driver } = node.store;
  const { data } = tree.locals;
  for (let i = 0; i < LOCAL; i++) local[i] = data[node.index * LOCAL + i];
  driver?.undrive(node, local);
  return local;
}
