import { nature, plantsIn } from '../../../src/nature/index.ts';
import { TerrainView } from '../../../src/nature/terrain/draw/view.ts';
import { Stand } from '../../../src/nature/vegetation/draw/stand.ts';
import { Graphics } from '../../../src/render/index.ts';
import { Slots } from '../../../src/visibility/slots.ts';
import { drive } from '../../harness/page.ts';
import { type CycloramaSettings, cycloramaStage } from '../../stages/cyclorama.ts';
import { flight, plantForest } from '../scene.ts';
import { type ForestSettings, SPACING, SQUARES, Stamp } from '../settings.ts';

/** Has a method leave stamps about its calls, or about those that `counts` picks by their first argument. */
function stamp<Owner extends object>(owner: Owner, name: keyof Owner, counts = (_: unknown): boolean => true): void {
  const method = owner[name] as (...values: unknown[]) => unknown;
  Object.assign(owner, {
    [name](this: Owner, ...values: unknown[]) {
      if (!counts(values[0])) return method.apply(this, values);
      console.timeStamp(Stamp.Paging);
      const result = method.apply(this, values);
      console.timeStamp(Stamp.Paged);
      return result;
    },
  });
}

/** Has methods do nothing, until the function that it returns is called. */
function mute(owner: object, ...names: string[]): () => void {
  for (const name of names) Object.assign(owner, { [name]: () => {} });
  return () => {
    for (const name of names) Reflect.deleteProperty(owner, name);
  };
}

let isStamped = false;

/** Choosing, asking for and sending pages of plants; the same for chunks of land, and taking those into the scene. */
function stampPaging(): void {
  const gl = WebGL2RenderingContext.prototype;
  isStamped = true;
  stamp(Stand.prototype, 'follow');
  stamp(TerrainView.prototype, 'update');
  stamp(Slots.prototype, 'update');
  for (const name of ['bufferData', 'bufferSubData'] as const)
    stamp(gl, name, (target) => target !== gl.UNIFORM_BUFFER);
}

drive<ForestSettings & CycloramaSettings>(async (canvas, { viewDistance, backend }) => {
  const lens = { fov: 60, near: 1, far: viewDistance };
  const stage = await cycloramaStage(canvas, { eye: [0, 0, 0], target: [0, 0, -1], ...lens }, { backend });
  await stage.engine.use(nature());
  const { land, wood } = plantForest(stage.world, { viewDistance });
  const graphics = stage.engine.get(Graphics);
  let start = 0;
  globalThis.forest = {
    async goTo(metres) {
      start = metres;
      stage.aim(flight(land, metres));
      await stage.ready();
    },
    async fly(from, to, stride) {
      if (!isStamped) stampPaging();
      const gl = canvas.getContext('webgl2') as WebGL2RenderingContext;
      const restores = [
        mute(gl, 'drawElements', 'drawElementsInstanced'),
        mute(gl.getExtension('WEBGL_multi_draw') ?? {}, 'multiDrawElementsWEBGL'),
      ];
      for (start = from; start < to; ) {
        start += stride;
        const aim = flight(land, start);
        await new Promise(requestAnimationFrame);
        console.timeStamp(Stamp.Frame);
        stage.aim(aim);
        stage.render();
        console.timeStamp(Stamp.Drawn);
      }
      for (const restore of restores) restore();
    },
    countTrees() {
      const [across, along] = SQUARES.map((squares) => (squares * SPACING) / 2);
      let count = 0;
      for (let z = -along; z < along; z += 1000)
        count += plantsIn(wood, { min: [-across, z], max: [across, z + 1000] }).length;
      return count;
    },
    gpuBytes: () => graphics.stats.gpuBytes,
    useFullDetail(on) {
      graphics.lod = graphics.occlusion = !on;
    },
  };
  await forest.goTo(0);
  return {
    ...stage,
    draw(frame) {
      stage.aim(flight(land, start + frame));
      stage.render();
    },
  };
});
