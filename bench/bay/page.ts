// Runs in the browser: the demo, with counts of what reaches WebGL.
import { dateAt } from '../../demos/bay/day.ts';
import { WEATHERS } from '../../demos/bay/orders.ts';
import build, { local, plugins } from '../../demos/bay.ts';
import { Camera, createEngine } from '../../src/index.ts';
import { Skies, Weathers } from '../../src/nature/index.ts';
import { Graphics, renderer } from '../../src/render/index.ts';
import { drive } from '../harness/page.ts';

export interface BaySettings {
  quality: 'low' | 'high';
}

declare global {
  var bay: {
    /** Runs so many frames whose draws are not passed on, so that the script is optimised at no cost to the rasteriser. */
    warmUp(frames: number): Promise<void>;
    /** While it is on, draws are not passed on, so frames follow each other as closely as they would on a GPU. */
    mute(on: boolean): void;
    /** The most draws in any of so many frames, shadows, mirror and passes included. */
    mostDraws(frames: number): Promise<number>;
    /** The shaders built by `precompile`, and those built after it in each weather, at so many hours, from every viewpoint in turn. */
    sweep(hours: number): Promise<{ before: number; after: number; frames: number }>;
  };
}

/** Counts the calls of methods, which it passes on unless `muted`. */
function counter(owner: object, names: string[]): { calls: number; muted: boolean } {
  const count = { calls: 0, muted: false };
  for (const name of names) {
    const method = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, ...values: unknown[]) {
      count.calls++;
      if (!count.muted) method.apply(this, values);
    });
  }
  return count;
}

drive<BaySettings>(async (canvas, { quality }) => {
  const engine = await createEngine({ plugins: [renderer({ canvas, backend: 'webgl2', quality }), ...plugins] });
  const gl = canvas.getContext('webgl2') as WebGL2RenderingContext;
  const links = counter(gl, ['linkProgram']);
  const draws = [
    counter(gl, ['drawElements', 'drawElementsInstanced', 'drawArrays', 'drawArraysInstanced']),
    counter(gl.getExtension('WEBGL_multi_draw') as object, ['multiDrawElementsWEBGL']),
  ];
  const drawn = (): number => draws[0].calls + draws[1].calls;
  const mute = (on: boolean): void => {
    for (const count of draws) count.muted = on;
  };
  const mutedly = async <T>(work: () => Promise<T>): Promise<T> => {
    mute(true);
    const result = await work();
    mute(false);
    return result;
  };
  const run = (frames: number): Promise<number> =>
    mutedly(async () => {
      let most = 0;
      for (let frame = 0; frame < frames; frame++) {
        const before = drawn();
        engine.step();
        most = Math.max(most, drawn() - before);
        await new Promise((resolve) => setTimeout(resolve));
      }
      return most;
    });

  await build(engine);
  await local(engine);
  const [skies, weathers] = [engine.get(Skies), engine.get(Weathers)];
  engine.step(0, { draw: false });
  await engine.ready();
  await engine.precompile();
  const before = links.calls;
  weathers.set('thunderstorm');
  globalThis.bay = {
    warmUp: async (frames) => void (await run(frames)),
    mute,
    mostDraws: run,
    async sweep(hours) {
      const cameras = engine.world.query(Camera).filter(({ name }) => name !== 'aboard');
      let frames = 0;
      for (const [index, preset] of WEATHERS.entries()) {
        weathers.set(preset);
        for (let hour = 0; hour < hours; hour++, frames += 2) {
          skies.setDate(dateAt((24 * (hour + index / WEATHERS.length)) / hours));
          engine.observer.camera = cameras[(frames / 2) % cameras.length];
          await run(2);
        }
      }
      return { before, after: links.calls - before, frames };
    },
  };
  let last = 0;
  return {
    draw() {
      const start = drawn();
      engine.step();
      last = drawn() - start;
    },
    drawCalls: () => last,
    triangles: () => engine.get(Graphics).stats.trianglesDrawn,
  };
});
