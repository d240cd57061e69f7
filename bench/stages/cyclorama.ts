import { Camera, createEngine, Environment, Light } from '../../src/index.ts';
import { Graphics, renderer } from '../../src/render/index.ts';
import type { Backend } from '../harness/browser.ts';
import { type Aim, type CameraSetting, SUN } from './setting.ts';

/** What is not given keeps its default. */
export interface CycloramaSettings {
  backend: Backend;
  lod?: boolean;
  occlusion?: boolean;
}

export async function cycloramaStage(
  canvas: HTMLCanvasElement,
  { eye, target, ...lens }: CameraSetting,
  settings: CycloramaSettings,
) {
  const engine = await createEngine({ plugins: [renderer({ canvas, ...settings })] });
  const { world } = engine;
  const graphics = engine.get(Graphics);
  if (graphics.backend !== settings.backend)
    throw new Error(`asked for ${settings.backend} and got ${graphics.backend}`);
  const camera = world.spawn({ position: eye }, Camera(lens)).lookAt(target);
  world.spawn({ position: SUN.from }, Light({ type: 'directional', intensity: SUN.lux })).lookAt([0, 0, 0]);
  world.spawn({}, Environment({ background: 'black' }));
  return {
    engine,
    world,
    aim(to: Aim) {
      camera.setPosition(...to.eye);
      camera.lookAt(to.target);
    },
    ready: () => engine.ready(),
    render: () => engine.step(1 / 60),
    drawCalls: () => graphics.stats.drawCalls,
    triangles: () => graphics.stats.trianglesDrawn,
  };
}
