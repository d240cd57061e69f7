import { int, Loop } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** A loop that can stand within another: TSL calls every counter `i` unless it is given a name. */
export function repeat(name: string, times: Node<'int'>, body: (index: Node<'int'>) => void): void {
  Loop({ start: int(0), end: times.toVar(), name } as never, (counters: object) => {
    body((counters as Record<string, Node<'int'>>)[name]);
  });
}
