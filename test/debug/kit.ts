// Runs in the page: the renderer's kit, with the debugger.
import * as debugging from 'cyclorama/debug';
import * as particles from 'cyclorama/particles';
import { PartMakers } from '../../src/render/parts/part.ts';
import * as kit from '../render/kit.ts';

export async function openEngine(options) {
  const engine = await kit.openEngine(options);
  await engine.use(debugging.debug());
  return engine;
}

export function freshKit(engine) {
  const service = engine.get(debugging.Debugger);
  /** A screenshot runs no systems, so views draw in a frame before it. */
  const set = async (name, on) => {
    await service.set(name, on);
    await engine.ready();
    engine.step(0);
  };
  return { ...kit.freshKit(engine), ...debugging, ...particles, PartMakers, service, set };
}
