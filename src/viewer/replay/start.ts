import type { Engine } from '../../index.ts';
import type { OptionalName } from '../../optional.ts';
import { type Checkpoint, checkpoint } from '../../replay/checkpoint.ts';
import { Replay } from '../../replay/service.ts';

/** A checkpoint of so many nodes takes about a frame. */
const FEW = 20_000;
/** Those that write to a scene's nodes with no edit. A clip leaves them at rest. */
const CHANGING: readonly OptionalName[] = ['physics', 'behavior', 'scripts', 'agents', 'devices', 'haptics', 'pool'];

/** A scene of files as it opens, for the workbench to reset it to. A large one that nothing changes needs none. */
export function startOf(engine: Engine): Checkpoint | undefined {
  if (engine.extensions(Replay).length > 0) return undefined;
  const mayChange = CHANGING.some((name) => engine.plugins.includes(name));
  return mayChange || engine.world.size <= FEW ? checkpoint(engine) : undefined;
}
