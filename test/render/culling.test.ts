import { expect, test } from 'vitest';
import { isLit, onBothBackends, toLinear } from './stage.ts';

/** Walls, floors and clutter of every kind, with a sun that casts shadows, and a path for the camera through them. */
function clutter(kit, seed) {
  const { world, Mesh, Look, Camera, material, box, sphere, torus, geometry, square, camera } = kit;
  let state = seed;
  const between = (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
  const triple = (low, high) => [0, 1, 2].map(() => between(low, high));
  const pick = (list) => list[Math.floor(between(0, list.length))];
  const dots = geometry({ positions: [0, 0, 0, 1, 1, 1], topology: 'points' });
  const shapes = [box(), box(), square(), sphere(0.5, { segments: 24 }), torus(0.4, 0.15, { segments: 16 })];
  const paint = (more = {}) => material({ color: triple(0.1, 1), ...more });
  kit.movers = [];
  for (let i = 0; i < 400; i++) {
    const wall = i < 40;
    const scale = wall ? [between(4, 14), between(4, 14), pick([0.3, -0.3])] : between(0.2, 1.5);
    const surface = paint(pick([{}, {}, {}, {}, { doubleSided: true }, { opacity: 0.5 }]));
    const mesh = Mesh({ geometry: wall || i % 50 > 0 ? pick(shapes) : dots, material: surface });
    const node = world
      .spawn({ position: triple(-15, 15), scale }, mesh)
      .rotateY(between(0, 7))
      .rotateX(pick([0, 0, 1.57, 0.5]));
    if (i % 37 === 0) node.add(Look({ wireframe: true }));
    if (i % 9 === 0) kit.movers.push(node);
  }
  kit.sun(3, [1, 3, 2], { shadows: true });
  camera.add(Camera({ fov: 70, near: 0.2, far: 200 }));
  kit.path = [0, 1, 2].flatMap(() => {
    const [eye, step, target] = [triple(-14, 14), triple(-0.4, 0.4), triple(-4, 4)];
    return [0, 1, 2].map((frame) => [eye.map((at, axis) => at + step[axis] * frame), target]);
  });
}

function advance({ camera, path, movers }, frame) {
  camera.setPosition(...path[frame][0]).lookAt(path[frame][1]);
  for (const node of movers) node.rotateY(0.3);
}

/** The mean of the picture's linear light. */
function meanOf(shot): number[] {
  const sum = [0, 0, 0];
  for (let y = 0; y < shot.height; y++) {
    for (let x = 0; x < shot.width; x++) for (const i of sum.keys()) sum[i] += toLinear(shot.at(x, y)[i]);
  }
  return sum.map((total) => total / (shot.width * shot.height));
}

onBothBackends((stage) => {
  const triangles = () => stage.read(({ graphics }) => graphics.stats.trianglesDrawn) as Promise<number>;

  test('random scenes along random paths give the same pixels with occlusion on and off', async () => {
    const walk = async (occlusion) => {
      await stage.open({
        occlusion,
        lod: true,
        antialias: true,
        studio: true,
        features: { shadowSize: 128, shadowCascades: 1 },
      });
      const [shots, counts] = [[], []];
      for (const seed of stage.backend === 'webgl2' ? [1234567, 7654321] : [2468013]) {
        await stage.page.evaluate('void (kit = harness.freshKit(kit.engine))');
        await stage.read(clutter, seed);
        for (let frame = 0; frame < 9; frame++) {
          shots.push(await stage.draw(advance, frame));
          counts.push(await triangles());
        }
      }
      return { shots, total: counts.reduce((sum, count) => sum + count) };
    };
    const off = await walk(false);
    for (const occlusion of stage.backend === 'webgl2' ? [true, 'always'] : ['always']) {
      const on = await walk(occlusion);
      expect(on.shots.map((shot, frame) => shot.difference(off.shots[frame], 0))).toEqual(off.shots.map(() => 0));
      expect(on.total).toBeLessThan(off.total * (occlusion === true ? 1 : 0.9));
    }
  }, 240_000);

  test.each([1, 0.3])('what shows through a slit of %d pixels is drawn', async (pixels) => {
    await stage.open({ antialias: true, occlusion: 'always' });
    const shot = await stage.draw(({ panel }, width) => {
      for (const x of [-1, 1 + width]) panel({ color: 'black', unlit: true }, { position: [x, 0, 1] });
      for (const x of [-0.5, 0, 0.5]) panel({ color: 'white', unlit: true }, { position: [x, 0, 0], scale: 0.2 });
    }, pixels / 32);
    expect([await triangles(), isLit(shot.at(32, 32)), isLit(shot.at(31, 32))]).toEqual([6, true, false]);
  });

  test('a wall in a near range of depth hides what is in a far one', async () => {
    await stage.open({ features: { reversedDepth: 0 } });
    await stage.draw(({ camera, Camera, panel }) => {
      camera.add(Camera({ near: 0.01, far: 5000 }));
      panel({}, { position: [0, 0, 3], scale: 20 });
      for (let i = 0; i < 50; i++) panel({}, { position: [0, 0, -50 - i] });
    });
    // The wall is sent for both ranges.
    expect(await triangles()).toBe(4);
  });

  test('blended meshes in exact order give the same pixels with occlusion on and off', async () => {
    await stage.open({ features: { sortedDraws: 1000 } });
    const culled = await stage.draw(({ panel }) => {
      panel({ unlit: true }, { position: [-1.5, 0, 1], scale: 3 });
      for (let i = 0; i < 400; i++) {
        const surface = { unlit: true, opacity: 0.7, color: i % 2 ? 'red' : 'blue', doubleSided: i % 2 > 0 };
        panel(surface, { position: [i % 7 < 4 ? 0.5 : -0.6, Math.sin(i), -i / 10], scale: 0.3 });
      }
    });
    expect(await stage.read(({ graphics }) => graphics.stats.occluded)).toBeGreaterThan(100);
    const all = await stage.draw(({ graphics }) => Object.assign(graphics, { occlusion: false }) && null);
    expect(culled.difference(all, 0)).toBe(0);
  });

  test('a broken parent is named once for all below it, and so is a broken light', async () => {
    await stage.draw(({ world, panel, sun }) => {
      const parent = world.spawn({ name: 'culprit' }).setPosition(Number.NaN, 0, 0);
      for (let i = 0; i < 5; i++) panel({}, { parent: world.spawn({ parent }) });
      sun(1).setPosition(Number.NaN, 0, 0).name = 'sun';
    });
    const named = await stage.read(({ engine }) => engine.reporter.reports.map(({ message }) => message.split('"')[1]));
    await stage.takeWarnings();
    expect(named).toEqual(['culprit', 'sun']);
  });

  test('merging brings up no buried colour', async () => {
    await stage.open({ lod: true });
    const shot = await stage.draw(({ world, camera, Camera, Mesh, box, material }) => {
      const geometry = box();
      const [top, below] = ['lime', 'red'].map((color) =>
        Mesh({ geometry, material: material({ color, unlit: true }) }),
      );
      for (let i = 0; i < 48 * 48 * 3; i++) {
        const layer = Math.floor(i / 48 ** 2);
        world.spawn({ position: [(i % 48) - 24, (Math.floor(i / 48) % 48) - 24, -layer] }, layer ? below : top);
      }
      camera.add(Camera({ projection: 'orthographic', height: 256, far: 100 }));
    });
    expect([shot.share(([red]) => red > 0), shot.share(([, green]) => green > 0) > 0.03]).toEqual([0, true]);
  });

  test('a hidden mesh is not drawn, and still casts its shadow', async () => {
    const shot = await stage.draw(({ world, panel, sun, Mesh, box }) => {
      panel({});
      panel({}, { position: [-0.5, 0, 3], scale: [1, 2, 1] }).set(Mesh, { castShadow: false });
      world.spawn({ position: [-0.5, 0, 1] }, Mesh({ geometry: box(0.3, 0.3, 0.3) }));
      sun(3, [-1, 0, 1], { shadows: true });
    });
    expect([await triangles(), isLit(shot.on(0.5, 0)), isLit(shot.on(0.5, 0.6))]).toEqual([4, false, true]);
  });

  test('two levels share the pixels out exactly as one fades into the other', async () => {
    await stage.open({ lod: true });
    await stage.read(({ world, panel, Lod }) => {
      const parent = world.spawn({}, Lod({ distances: [10] }));
      for (const color of ['red', 'lime']) panel({ color, unlit: true }, { parent });
    });
    for (const share of [0, 0.25, 0.75, 1]) {
      const shot = await stage.draw(
        ({ camera }, distance) => void camera.setPosition(0, 0, distance),
        10 + 1.2 * share,
      );
      expect(shot.share(isLit)).toBe(1);
      expect(Math.abs(shot.share(([, green]) => green > 128) - share)).toBeLessThan(0.02);
    }
  });

  test.each(['copies', 'unique'])(
    'automatic levels of %s look like full detail, with far fewer triangles',
    async (how) => {
      const balls = ({ world, sun, camera, Camera, Mesh, sphere, material }, how) => {
        const shared = sphere(0.5, { segments: 48 });
        for (let i = 0; i < 40; i++) {
          const geometry = how === 'copies' ? shared : sphere(0.5, { segments: 48 });
          const position = [Math.sin(i * 2.4) * (1 + i / 5), Math.cos(i * 2.4) * (1 + i / 5), 1 - i * 0.45];
          world.spawn({ position }, Mesh({ geometry, material: material({ roughness: 1 }) }));
        }
        sun(2, [1, 1, 3]);
        camera.add(Camera());
      };
      await stage.open({ lod: false, antialias: true });
      const [full, all] = [await stage.draw(balls, how), await triangles()];
      await stage.open({ lod: true, antialias: true });
      const reduced = await stage.draw(balls, how);
      expect(await triangles()).toBeLessThan(all / 10);
      expect(Math.abs(meanOf(reduced)[0] / meanOf(full)[0] - 1)).toBeLessThan(0.1);
    },
  );

  // A seventh of a pixel each; two thirds red and one third green.
  test.each([
    ['a solid wall', 1, 0],
    ['a sparse grid', 0.5, 0],
    ['a deep cloud', 0.5, 1],
  ])('%s of tiny parts keeps its coverage and colour when merged', async (_name, size, depth) => {
    await stage.open({ lod: true, antialias: true });
    const shot = await stage.draw(
      ({ world, camera, Camera, Mesh, box, material }, [size, depth]) => {
        const geometry = box(size, size, size);
        const paints = ['red', 'red', 'lime'].map((color) =>
          Mesh({ geometry, material: material({ color, unlit: true }) }),
        );
        for (let i = 0; i < 224 * 224; i++) {
          const position = [(i % 224) - 111.5, Math.floor(i / 224) - 111.5, -((i * 7919) % 31) * depth];
          world.spawn({ position }, paints[(i * i + (i >> 3)) % 3]);
        }
        camera.add(Camera({ projection: 'orthographic', height: 448, far: 100 }));
      },
      [size, depth],
    );
    const reds =
      Array.from({ length: 224 * 224 }, (_, i) => (i * i + (i >> 3)) % 3 < 2).filter(Boolean).length / 224 ** 2;
    const [red, green] = meanOf(shot);
    expect(await triangles()).toBeLessThan((224 * 224 * 12) / 10);
    expect(Math.abs((red + green) / (size ** 2 / 4) - 1)).toBeLessThan(0.1);
    expect(Math.abs(red / (red + green) - reds)).toBeLessThan(0.06);
  });
});
