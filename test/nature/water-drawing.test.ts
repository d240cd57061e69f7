import { expect, test } from 'vitest';
import { expectLight, onBothBackends, toLinear } from '../render/stage.ts';
import { colourDistance } from '../support/pixels.ts';

const isRed = ([red, green]) => red > 2 * green + 15;

onBothBackends((stage) => {
  test('drawn heights are within 5 cm of queried ones: in a gale, far from the origin, and in surf', async () => {
    const results = await stage.read(async (s) => {
      const sea = s.world.spawn({}, s.Ocean());
      const compare = async ([x, z], windSpeed, time) => {
        sea.set(s.Ocean, { windSpeed });
        s.engine.clock.jump(time);
        s.engine.clock.tick = Math.floor(time * 60);
        const over = s.waterAt(s.engine, [x, 0, z]).height + 7;
        s.look([x, over, z], [x, 0, z], 115, [0, 0, -1]);
        const points = await s.drawnPoints();
        const heights = points.map(([, y]) => y);
        const misses = points.map((point) => Math.abs(s.waterAt(s.engine, point).depth));
        return { worst: Math.max(...misses), range: Math.max(...heights) - Math.min(...heights) };
      };
      const open = [await compare([3, 5], 7, 2), await compare([2e6, -3e6], 20, 86400)];
      const samples = [-13, 11, -13, 11];
      s.world.spawn({}, s.Terrain({ heightmap: s.heightmap({ columns: 2, rows: 2, samples, spacing: [600, 600] }) }));
      return [...open, await compare([-14, 0], 12, 31)];
    });
    for (const { worst, range } of results) {
      expect(range).toBeGreaterThan(0.4);
      expect(worst).toBeLessThan(0.05);
    }
  });

  test("still water shows its bed by Beer's law and mirrors by Fresnel's, within its outline", async () => {
    const looking = async (depth) => {
      const shot = await stage.draw((s, depth) => {
        s.pool ??= s.world.spawn({}, s.Lake({ size: [2, 4], windSpeed: 0, clarity: 200, color: [0, 0, 0], depth: 9 }));
        s.bed ??= s.block([0, 0, 0], [40, 0.1, 40], { unlit: true });
        s.bed.setPosition(0, -depth - 0.05, 0);
        s.look([0, 5, 0], [0, 0, 0], 60, [0, 0, -1]);
      }, depth);
      expectLight(shot.on(0.6, 0), 1);
      return shot.on(0, 0).map(toLinear);
    };
    const [shallow, deep] = [await looking(0.5), await looking(1.5)];
    // Pope and Fry measured about 0.34 a metre for red, 0.06 for green and 0.01 for blue. Light goes down and up.
    for (const [channel, absorbed] of [0.34, 0.06, 0.01].entries())
      expect(Math.abs(Math.log(shallow[channel] / deep[channel]) / 2 - absorbed)).toBeLessThan(0.07);

    const shot = await stage.draw((s) => {
      s.bed.destroy();
      s.pool.set(s.Lake, { size: [200, 200] });
      s.block([-5, 5, -20], [10, 10, 0.1], { unlit: true, color: 'red' });
      s.look([0, 2, 0], [0, 2, -1], 60);
    });
    for (const y of [-0.25, -0.45]) {
      const cosine = Math.sin(Math.atan(-y * Math.tan(Math.PI / 6)));
      const bent = Math.sqrt(1 - (1 - cosine ** 2) / 1.333 ** 2);
      const [across, along] = [
        (cosine - 1.333 * bent) / (cosine + 1.333 * bent),
        (1.333 * cosine - bent) / (1.333 * cosine + bent),
      ];
      expect(Math.abs(toLinear(shot.on(-0.15, y)[0]) - (across ** 2 + along ** 2) / 2)).toBeLessThan(0.06);
      expect(isRed(shot.on(0.15, y))).toBe(false);
    }
  });

  test('the waterline parts a clear view from a murky one, and caustics dapple only what is under it', async () => {
    const half = await stage.draw((s) => {
      s.sea = s.world.spawn({}, s.Ocean({ windSpeed: 0, clarity: 2 }));
      s.sun(3, [0, 1, 0.2]);
      s.wall = s.block([0, 0, -8], [40, 40, 0.1], { unlit: true, color: 'red' });
      s.look([0, 0, 0], [0, 0, -1], 60);
    });
    expect(half.extent(isRed).map((edge) => Math.round(edge * 8) / 8 + 0)).toEqual([-1, 0, 1, 1]);
    const [red, , blue] = half.on(0, -0.5);
    expect(blue).toBeGreaterThan(red + 20);

    const contrastAt = async (level) => {
      const shot = await stage.draw((s, level) => {
        s.wall.visible = false;
        s.floor ??= s.block([0, -2, 0], [40, 0.1, 40], { color: [0.3, 0.3, 0.3], roughness: 1 });
        s.sea.set(s.Ocean, { windSpeed: 3, clarity: 100 }).setPosition(0, level, 0);
        s.look([0, -0.8, 0], [0, -2, 0], 90, [0, 0, -1]);
      }, level);
      const greens = Array.from({ length: 40 }, (_, at) => shot.at(12 + at, 32)[1]);
      return Math.max(...greens) - Math.min(...greens);
    };
    expect(await contrastAt(0)).toBeGreaterThan(30);
    expect(await contrastAt(-5)).toBeLessThan(6);
  });

  test('crests foam in a gale and not in a breeze, and a diver sees shafts of light', async () => {
    const seaWith = (values) =>
      stage.draw((s, values) => {
        s.sea ??= s.world.spawn({}, s.Ocean({ fetch: 30000 }));
        s.light ??= s.sun(3, [1, 0.5, 0]);
        s.sea.set(s.Ocean, values);
        s.look([0, 40, 0], [0, 0, 0], 50, [0, 0, -1]);
      }, values);
    const foamShare = async (windSpeed) => {
      const [bare, foaming] = [await seaWith({ windSpeed, foam: 0 }), await seaWith({ windSpeed, foam: 1 })];
      return foaming.share(([red], x, y) => red > bare.at(x, y)[0] + 60);
    };
    expect(await foamShare(4)).toBe(0);
    expect(await foamShare(20)).toBeGreaterThan(0.02);

    // With nothing in view, the glow is smooth along a level row, and only shafts turn it up and down.
    const shot = await stage.draw((s) => {
      s.sea.set(s.Ocean, { windSpeed: 3, clarity: 60 });
      s.light.setPosition(0, 1, 0.1).lookAt([0, 0, 0]);
      s.look([0, -5, 0], [0, -7, -9], 70);
    });
    const greens = Array.from({ length: 64 }, (_, x) => shot.at(x, 40)[1]);
    expect(Math.max(...greens) - Math.min(...greens)).toBeGreaterThan(12);
    expect(Math.max(...greens.map((green, x) => Math.abs(green - greens[63 - x])))).toBeGreaterThan(8);
  });

  test('a thing that falls in leaves rings, which spread and die away', async () => {
    const still = await stage.draw((s) => {
      s.world.spawn({}, s.Lake({ size: [50, 50], windSpeed: 0 }));
      s.sun(3, [0, 1, -0.12]);
      s.stone = s.block([0, 1, 0], [0.4, 0.4, 0.4], {}).set(s.Wake, {});
      s.look([0, 6, 0], [0, 0, 0], 60, [0, 0, -1]);
      s.pass = (seconds, move = () => {}) => {
        const { frame } = s.graphics;
        s.graphics.frame = () => {};
        for (let step = 0; step < seconds * 30; step++) {
          move(step / 30);
          s.engine.step(1 / 30);
        }
        s.graphics.frame = frame;
      };
      s.stone.visible = false;
    });
    const reachOf = (shot) => {
      const changed = Array.from({ length: 64 }, (_, y) => colourDistance(shot.at(32, y), still.at(32, y)) > 10);
      return 32 - changed.indexOf(true);
    };
    const early = await stage.draw((s) => {
      s.stone.visible = true;
      s.pass(2, (time) => s.stone.setPosition(0, 1 - 2 * time, 0));
      s.stone.visible = false;
    });
    const later = await stage.draw((s) => s.pass(1));
    expect(reachOf(early)).toBeGreaterThan(6);
    expect(reachOf(later)).toBeGreaterThan(reachOf(early) + 4);
    expect((await stage.draw((s) => s.pass(7))).difference(still, 1)).toBe(0);
  });

  test('it mirrors beside what reads depth, and is the same with any far plane and in ranges of depth', async () => {
    await stage.open({ antialias: true, features: { reversedDepth: 0, waveCells: 4 } });
    const plain = await stage.draw(async (s) => {
      const cull = () => [{ object: new s.three.Group(), distance: 1, readsDepth: true }];
      const drawer = { name: 'soft', create: () => ({ update: () => false, cull, dispose() {} }) };
      await s.engine.use(s.definePlugin({ name: 'soft', setup: (context) => context.add(s.Drawers, drawer) }));
      s.world.spawn({}, s.Ocean({ windSpeed: 1, windDirection: 0 }));
      s.block([-2, 2, -7], [2, 4, 0.1], { unlit: true, color: 'red' });
      s.look([0, 1, 0], [0, 1, -1], 60);
    });
    expect(plain.on(-0.5, -0.35)[0]).toBeGreaterThan(plain.on(-0.5, -0.35)[1] + 40);
    for (const lens of [{ far: 9 }, { near: 0.01, far: 1e6 }]) {
      const shot = await stage.draw((s, lens) => void s.camera.set(s.Camera, lens), lens);
      expect(shot.difference(plain, 12)).toBeLessThan(0.003);
    }
  });

  test.runIf(stage.backend === 'webgl2')('precompiling covers water that is hidden', async () => {
    await stage.open({ features: { waveCells: 4 } });
    const dry = await stage.draw(async (s) => {
      s.sea = s.world.spawn({}, s.Ocean());
      s.sea.visible = false;
      s.block([0, 0, -4], [1, 2, 1], {});
      s.look([0, 1, 0], [0, 0, -4]);
      await s.engine.ready();
      await s.engine.precompile();
      const { gl } = s.graphics.renderer.backend;
      const link = gl.linkProgram.bind(gl);
      s.links = 0;
      gl.linkProgram = (program) => link(program) ?? s.links++;
    });
    const wet = await stage.draw((s) => Object.assign(s.sea, { visible: true }));
    await stage.draw((s) => s.look([0, -1, 0], [0, 0, -4]));
    expect(wet.difference(dry)).toBeGreaterThan(0.3);
    expect(await stage.read((s) => s.links)).toBe(0);
  });
}, 'test/nature/water-kit.ts');
