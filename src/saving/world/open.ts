import type { Assembly, CompositeContext } from '../../files/composite.ts';
import { prefabOf } from './build.ts';
import { readDocument } from './document.ts';

export async function openWorld(context: CompositeContext): Promise<Assembly> {
  const prefab = prefabOf(await readDocument(context));
  return { format: 'world', spawn: (placement) => prefab.spawn(placement) };
}
