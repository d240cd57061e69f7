import { expect, test } from 'vitest';
import { measureHeap } from '../../bench/harness/heap.ts';
import { describeWith } from '../support/needs.ts';
import { isLit, onBothBackends } from './stage.ts';

/** Counts live buffers and textures at the browser's API, rather than trusting the renderer's own figure. */
function countGpuObjects() {
  if (window.liveOnGpu) return;
  const live = new Set();
  window.liveOnGpu = live;
  const after = (type, name, note) => {
    const original = type.prototype[name];
    type.prototype[name] = function (...args) {
      const result = original.apply(this, args);
      note({ self: this, argument: args[0], result });
      return result;
    };
  };
  for (const kind of ['Buffer', 'Texture']) {
    after(WebGL2RenderingContext, `create${kind}`, ({ result }) => live.add(result));
    after(WebGL2RenderingContext, `delete${kind}`, ({ argument }) => live.delete(argument));
    if (!window.GPUDevice) continue;
    after(GPUDevice, `create${kind}`, ({ result }) => live.add(result));
    after(window[`GPU${kind}`], 'destroy', ({ self }) => live.delete(self));
  }
  after(WebGL2RenderingContext, 'createVertexArray', ({ result }) => live.add(result));
  after(WebGL2RenderingContext, 'deleteVertexArray', ({ argument }) => live.delete(argument));
}

async function loadAndShow(s, file) {
  s.model = await s.engine.load(file, { cache: false });
  const { min, max } = s.boundsOf(s.model);
  const size = Math.max(...max.map((high, axis) => high - min[axis]));
  s.camera.setPosition((min[0] + max[0]) / 2, (min[1] + max[1]) / 2, max[2] + size);
  s.camera.set(s.Camera, { height: size, near: size / 10, far: size * 3 });
}

describeWith('shared', 'memory', () => {
  onBothBackends((stage) => {
    test.each(['gltf/draco/CesiumMilkTruck/glTF/CesiumMilkTruck.gltf', 'obj/assimp/OBJ/spider.obj'])(
      'is level after 50 loads and unloads of %s',
      async (file) => {
        await stage.read(countGpuObjects);
        await stage.open();
        const devtools = await stage.page.context().newCDPSession(stage.page);
        const cycle = async (times: number) => {
          for (let i = 0; i < times; i++) {
            expect((await stage.draw(loadAndShow, `/shared/corpus/${file}`)).share(isLit)).toBeGreaterThan(0.02);
            const loadedBytes = await stage.read((s) => s.graphics.stats.gpuBytes);
            await stage.draw((s) => s.model.destroy());
            expect(await stage.read((s) => s.graphics.stats.gpuBytes)).toBeLessThan(loadedBytes);
          }
          const gpu = await stage.read((s) => ({ bytes: s.graphics.stats.gpuBytes, objects: liveOnGpu.size }));
          return { gpu, heapMb: (await measureHeap(devtools)).heapMb };
        };
        await stage.draw((s) => s.sun(3, [1, 1, 2], { shadows: true }));
        const warm = await cycle(5);
        const after = await cycle(50);
        expect(after.gpu).toEqual(warm.gpu);
        // Optimised code is on the heap too, and grows for a while.
        expect(after.heapMb - warm.heapMb).toBeLessThan(2);
      },
    );
  });
});
