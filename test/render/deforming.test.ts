import { expect, test } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { expectLight, isLit, onBothBackends } from './stage.ts';

/** Puts plain meshes, posed on the processor, in the place of all that deforms. */
function freeze({ world, Mesh, Skin, Morph, geometry, posedPositions }) {
  const deforming = (node) => [node, node.parent].some((holder) => holder?.has(Skin) || holder?.has(Morph));
  for (const node of world.query(Mesh).filter(deforming)) {
    const { uvs, indices, topology } = node.get(Mesh).geometry.values;
    const still = geometry({ positions: posedPositions(node), uvs, indices, topology });
    world.spawn({}, Mesh({ ...node.get(Mesh), geometry: still }));
    node.remove(Mesh);
  }
}

/** A square, far from its own origin, on one joint that a clip turns about Y. */
function turning(kit, more) {
  const { world, Mesh, Skin, bindPose, clip, material, play, square } = kit;
  const far = square().values.positions.map((value, i) => value + (i % 3 === 0 ? 100 : 0));
  const shape = square({
    positions: far,
    joints: Array(16).fill(0),
    weights: Array(4).fill([1, 0, 0, 0]).flat(),
    ...more,
  });
  const root = world.spawn();
  const joints = [world.spawn({ name: 'hinge', parent: root })];
  const skin = Skin({
    joints,
    bindPose: bindPose({ inverseBinds: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -100, 0, 0, 1] }),
  });
  world.spawn({ parent: root }, Mesh({ geometry: shape, material: material({ specular: 0, roughness: 1 }) }), skin);
  const values = [0, 0, 0, 1, 0, Math.SQRT1_2, 0, Math.SQRT1_2];
  kit.playback = play(root, clip({ channels: [{ node: 'hinge', property: 'rotation', times: [0, 3], values }] }));
  kit.sun(Math.PI / 2);
  kit.engine.step(2);
}

onBothBackends((stage) => {
  test('a joint turns positions and normals', async () => {
    const shot = await stage.draw(turning, {});
    expect(shot.extent(isLit)).toEqual([-0.25, -0.5, 0.25, 0.5]);
    expectLight(shot.centre, 0.5 * Math.cos(Math.PI / 3));
  });

  test('morphs move positions and normals, by their weights', async () => {
    const shot = await stage.draw(({ panel, sun, Morph }) => {
      const each = (vector) => Array(4).fill(vector).flat();
      const morphs = [
        { name: 'right', positions: each([1, 0, 0]) },
        { name: 'unused', positions: each([9, 9, 9]) },
        { name: 'up', positions: each([0, 1, 0]), normals: each([4, 0, 0]) },
      ];
      panel({ specular: 0, roughness: 1 }, { scale: 1 }, { morphs }).add(Morph({ weights: [-0.5, 0, 0.25] }));
      sun(Math.PI / 2);
    });
    expect(shot.extent(isLit)).toEqual([-1, -0.25, 0, 0.75]);
    expectLight(shot.on(-0.5, 0.25), 0.5 * Math.SQRT1_2);
  });

  test.each(['points', 'lines'])('%s are skinned too', async (topology) => {
    const drawn = await stage.draw(turning, { topology, indices: [0, 2, 1, 3], normals: null });
    expect(drawn.share(isLit)).toBeGreaterThan(0.005);
    expect(drawn.difference(await stage.draw(freeze))).toBeLessThan(0.003);
  });

  test('a frame is drawn while a clip plays, and none once it is paused', async () => {
    await stage.draw(turning, {});
    const framesIn = () =>
      stage.read(async ({ engine, graphics }) => {
        const wait = async (ticks) => {
          for (let i = 0; i < ticks; i++) await new Promise(requestAnimationFrame);
          return graphics.stats.frames;
        };
        engine.start();
        const [before, after] = [await wait(10), await wait(20)];
        engine.stop();
        return after - before;
      });
    expect(await framesIn()).toBeGreaterThan(0);
    await stage.read(({ playback }) => void Object.assign(playback, { paused: true }));
    expect(await framesIn()).toBe(0);
  });

  describeWith('shared', 'a herd', () => {
    async function herd(kit, { count, gap }) {
      const { engine, world, play, clipsOf, camera, Camera, panel, sun } = kit;
      for (let i = 0; i < count * count; i++) {
        const fox = await engine.load('/shared/corpus/gltf/draco/Fox/glTF/Fox.gltf', { units: 'cm' });
        fox
          .setPosition(((i % count) - (count - 1) / 2) * gap, 0, (Math.floor(i / count) - (count - 1) / 2) * gap)
          .rotateY(i);
        play(fox, clipsOf(fox)[i % 3], { time: i / 7 });
        if (i % 2) play(fox, clipsOf(fox)[(i + 1) % 3], { fade: 1 });
      }
      panel({}, { scale: count * gap * 3 }).rotateX(-Math.PI / 2);
      sun(3, [2, 2, 1], { shadows: true });
      camera
        .add(Camera({ fov: 40 }))
        .setPosition(0, count * gap, count * gap)
        .lookAt([0, 0, 0]);
      document.querySelector('canvas').style.cssText = 'display:block;width:192px;height:192px';
      kit.size = world.size;
      await engine.ready();
      engine.step(0.1);
      engine.step(0.3);
    }

    test('is one draw, each at its own time, and matches plain meshes in those poses, shadows and all', async () => {
      await stage.open();
      const drawn = await stage.draw(herd, { count: 3, gap: 1.3 });
      expect(await stage.read(({ graphics }) => graphics.stats.drawCalls)).toBe(2);
      expect(drawn.difference(await stage.draw(freeze), 16)).toBeLessThan(0.002);
    });

    test('far away has fewer triangles, and looks the same', async () => {
      await stage.open({ lod: true, antialias: true });
      const drawn = await stage.draw(herd, { count: 10, gap: 3 });
      expect(await stage.read(({ graphics }) => graphics.stats.trianglesDrawn)).toBeLessThan(100 * 576 * 0.7);
      await stage.open({ antialias: true });
      expect(drawn.difference(await stage.draw(herd, { count: 10, gap: 3 }), 24)).toBeLessThan(0.03);
    });
  });
});
