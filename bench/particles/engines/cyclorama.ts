import { texture } from '../../../src/index.ts';
import { Emitter, Particles, particles } from '../../../src/particles/index.ts';
import type { Backend } from '../../harness/browser.ts';
import { drive } from '../../harness/page.ts';
import { cycloramaStage } from '../../stages/cyclorama.ts';
import {
  CAMERA,
  COLORS,
  DOT_SIDE,
  dotPixels,
  FLIGHT,
  LIFE,
  opacitiesOf,
  type ParticlesSettings,
  SIZES,
} from '../scene.ts';

drive<ParticlesSettings & { backend: Backend; covering?: boolean }>(
  async (canvas, { backend, covering, ...settings }) => {
    const { engine, world, ready, render, drawCalls } = await cycloramaStage(canvas, CAMERA, { backend });
    await engine.use(particles());
    const { radius, slowest, fastest, drag } = FLIGHT;
    const opacities = opacitiesOf(settings);
    const node = world.spawn(
      {},
      Emitter({
        rate: settings.count / LIFE,
        life: LIFE,
        ...{ shape: 'sphere', radius, hollow: true, spread: 0 },
        ...{
          speed: (slowest + fastest) / 2,
          speedVariation: (fastest - slowest) / (fastest + slowest),
          gravity: 1,
          drag,
        },
        texture: texture({ pixels: { width: DOT_SIDE, height: DOT_SIDE, data: dotPixels() } }),
        size: 1,
        glow: covering ? 0 : 1,
        overLife: [0, 1].map((at) => ({ at, size: SIZES[at], color: COLORS[at], opacity: opacities[at] })),
      }),
    );
    await ready();
    return { draw: render, drawCalls, triangles: () => 2 * engine.get(Particles).of(node).length };
  },
);
