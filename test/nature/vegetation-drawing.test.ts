import { expect, test } from 'vitest';
import { isBlack, isLit, onBothBackends, type Shot, toLinear } from '../render/stage.ts';

/** The green light in a picture, and the share of it that is covered. */
function measure(shot: Shot) {
  let light = 0;
  const cover = shot.share((color) => {
    light += toLinear(color[1]);
    return isLit(color);
  });
  return { light, cover };
}

const expectNear = (actual: number, expected: number, share: number, label?: string) =>
  expect(Math.abs(Math.log(actual / expected)), label).toBeLessThan(Math.log(1 + share));

onBothBackends((stage) => {
  const triangles = () => stage.read(({ graphics }) => graphics.stats.trianglesDrawn);

  test('plants and their shadows are those of meshes put where `plantsIn` says, on a turned and scaled plot far out', async () => {
    const planted = await stage.draw((s) => {
      const at = [3e6, 20, -2e6];
      s.graphics.lod = false;
      s.sun(3, [1, 2, 0.6], { shadows: true });
      // It casts too, so that both pictures have the same cascades.
      s.ground(100, [0.5, 0.1, 0.1])
        .setPosition(...at)
        .set(s.Mesh, { castShadow: true });
      s.node = s.plantGallows({ size: [40, 40], spacing: 8 }, { position: at, scale: 0.5 }).rotateY(0.7);
      s.camera
        .setPosition(at[0], at[1] + 20, at[2] + 14)
        .set(s.Camera, { projection: 'perspective', fov: 50, near: 1 })
        .lookAt(at);
    });
    const placed = await stage.draw((s) => {
      for (const { position, rotation, scale } of s.plantsIn(s.node, { min: [-20, -20], max: [20, 20] }))
        s.gallows({ position, rotation, scale });
      s.node.visible = false;
    });
    expect(placed.share(([red, green]) => green > red + 20)).toBeGreaterThan(0.03);
    expect(planted.difference(placed, 24)).toBeLessThan(0.01);
  });

  test("cards' shadows are drawn once while all is still, and go when their plants do", async () => {
    const shaded = await stage.draw((s) => {
      s.sun(3, [1, 0.6, 0], { shadows: true });
      s.graphics.pixelError = 4;
      s.ground(40, [0.5, 0.1, 0.1]).set(s.Mesh, { castShadow: true });
      s.node = s.plantGallows({ size: [30, 30], spacing: 6 });
      s.lookDown(30);
    });
    expect(shaded.share(isBlack)).toBeGreaterThan(0.1);
    await stage.draw();
    expect(await stage.read(({ graphics }) => graphics.stats.shadowTiles)).toBe(0);
    expect((await stage.draw((s) => s.node.destroy())).share(isBlack)).toBe(0);
  });

  test('a card has the outline and the light of its mesh, from any side and under any sun, in two triangles', async () => {
    await stage.draw((s) => {
      s.light = s.sun(3);
      s.plantOne({ kind: 'broadleaf' });
    });
    const cases = [
      { from: [0, 0, 1], sun: [0.3, 0.5, 1] },
      { from: [0.8, 0.3, -0.5], sun: [-1, 0.4, 0.3] },
      { from: [-0.4, 0.85, 0.3], sun: [1, 0.3, 0] },
      { from: [0.9, -0.25, 0.3], sun: [0, 1, 0.1] },
    ];
    const suns = [];
    for (const given of cases) {
      const mesh = await stage.draw((s, { from, sun }) => {
        s.graphics.pixelError = 0.1;
        s.light.setPosition(...sun).lookAt([0, 0, 0]);
        s.behold(22, 8, from);
      }, given);
      expect(await triangles()).toBeGreaterThan(1000);
      const card = await stage.draw((s) => void Object.assign(s.graphics, { pixelError: 2 }));
      expect(await triangles()).toBe(64);
      expectNear(measure(card).cover, measure(mesh).cover, 0.15, `cover from ${given.from}`);
      expectNear(measure(card).light, measure(mesh).light, 0.2, `light from ${given.from}`);
      expect(card.share((color, x, y) => isLit(color) !== isLit(mesh.at(x, y)))).toBeLessThan(0.08);
      suns.push(measure(card).light / measure(card).cover);
    }
    expect(Math.max(...suns) / Math.min(...suns)).toBeGreaterThan(1.3);
  });

  test('a mesh fades into its card with no holes, and cards follow edits to the model', async () => {
    await stage.draw((s) => {
      s.sun(3, [0.2, 0.2, 1]);
      const model = s.world.spawn({ visible: false });
      s.world.spawn({ parent: model, position: [0, 2, 0] }, s.Mesh({ geometry: s.sphere(2, 8), material: s.paint }));
      s.plantOne({ model });
      s.behold(6, 2, [0, 0, 1]);
    });
    // The card's texel is 4.2 m over 64, and a pixel 6 m over 64.
    const counts = [];
    for (const share of [0.8, 0.92, 0.96, 1.1]) {
      const shot = await stage.draw(
        (s, pixelError) => void Object.assign(s.graphics, { pixelError }),
        (share * 4.2) / 6,
      );
      expect(shot.share((color, x, y) => Math.hypot(x - 32, y - 32) < 16 && !isLit(color))).toBe(0);
      counts.push(await triangles());
    }
    const [mesh, card] = [counts[0], counts[3]];
    expect(counts).toEqual([mesh, mesh + card, mesh + card, 64]);
    const [red, green] = (await stage.draw((s) => void s.paint.set({ color: [0.6, 0.1, 0.1] }))).centre;
    expect(red).toBeGreaterThan(green + 50);
  });

  test('the wind bends a plant downwind by about its sway, and a still world draws no more frames', async () => {
    const topOf = (shot: Shot) => {
      const { top } = shot.box(isLit);
      const columns = Array.from({ length: 64 }, (_, x) => x).filter((x) => isLit(shot.at(x, top + 1)));
      return ((columns[0] + columns.at(-1) - 63) / 2) * (12 / 64);
    };
    const still = await stage.draw((s) => {
      s.sun(3);
      s.graphics.lod = false;
      const model = s.world.spawn({ visible: false });
      s.world.spawn(
        { parent: model, position: [0, 5, 0] },
        s.Mesh({ geometry: s.box(0.4, 10, 0.4), material: s.paint }),
      );
      s.plantOne({ model, sway: 0.15 });
      s.behold(12, 5, [0, 0, 1]);
    });
    const framesIn = (s) => {
      const { frames } = s.graphics.stats;
      s.engine.clock.time += 0.1;
      s.graphics.frame(false, 0.1);
      return s.graphics.stats.frames - frames;
    };
    expect(await stage.read(framesIn)).toBe(0);
    for (const [direction, sign] of [
      [1.5 * Math.PI, 1],
      [0.5 * Math.PI, -1],
    ]) {
      await stage.read((s, direction) => {
        s.wind?.destroy();
        s.wind = s.world.spawn({}, s.Wind({ speed: 10, direction, gusts: 0 }));
      }, direction);
      const leans = [];
      for (let i = 0; i < 6; i++)
        leans.push(sign * (topOf(await stage.draw((s) => s.engine.step(0.42, { draw: false }))) - topOf(still)));
      expectNear(leans.reduce((sum, lean) => sum + lean) / leans.length, 0.15 * 10, 0.35);
      expect(Math.max(...leans) - Math.min(...leans)).toBeGreaterThan(0.4);
    }
    await stage.read((s) => s.graphics.finished());
    expect(await stage.read(framesIn)).toBe(1);
  });

  test('an endless wood is the same on coming back, in the same memory, all of which goes with it', async () => {
    const bytes = () => stage.read(({ graphics }) => graphics.renderer.info.memory.total) as Promise<number>;
    const visit = (x: number) =>
      stage.draw((s, x) => {
        s.camera.setPosition(x, 12, 0).set(s.Camera, { projection: 'perspective', fov: 60, near: 1, far: 400 });
        s.camera.lookAt([x, 0, -30]);
      }, x);
    await stage.draw((s) => {
      s.sun(3, [1, 1, 1]);
      s.node = s.plantGallows({ viewDistance: 300 });
    });
    const [home, held] = [await visit(0), await bytes()];
    for (const x of [900, 5000, -1e6]) expect((await visit(x)).difference(home)).toBeGreaterThan(0.1);
    expect((await visit(0)).difference(home)).toBeLessThan(0.002);
    expect(await bytes()).toBe(held);
    expect((await stage.draw((s) => s.node.destroy())).share(isLit)).toBe(0);
    // The atlas alone is 448 by 448 in two layers.
    expect(held - (await bytes())).toBeGreaterThan(448 * 448 * 8);
  });

  test('thinned plants cover about as much ground as all did, and end at the view distance', async () => {
    const shot = await stage.draw((s) => {
      s.sun(3, [0, 1, 0.01]);
      const model = s.world.spawn({ visible: false }, s.Mesh({ geometry: s.box(2, 0.2, 2), material: s.paint }));
      // All are drawn to 128 m.
      s.plant({ model, scale: [1, 1] }, { spacing: 4, detail: 0.25, viewDistance: 600 });
      s.graphics.lod = false;
      s.graphics.resolutionScale = 4;
      s.camera.setPosition(0, 10, 0).set(s.Camera, { height: 1400, far: 20 }).lookAt([0, 0, 0], [0, 0, -1]);
    });
    await stage.read((s) => void Object.assign(s.graphics, { resolutionScale: 1 }));
    const coverIn = (from: number, to: number) => {
      const isIn = (x: number, y: number) => {
        const away = Math.hypot(x / shot.width - 0.5, y / shot.height - 0.5) * 1400;
        return away > from && away < to;
      };
      return shot.share((color, x, y) => isIn(x, y) && isLit(color)) / shot.share((_, x, y) => isIn(x, y));
    };
    expectNear(coverIn(0, 125), 0.25, 0.25);
    expectNear(coverIn(140, 260), 0.25, 0.5);
    expectNear(coverIn(280, 540), 0.25, 0.8);
    expect(coverIn(630, 700)).toBe(0);
    expect(await triangles()).toBeLessThan((0.25 * 12 * Math.PI * 600 ** 2) / 16);
  });

  test('plants that come while frames run fade in', async () => {
    await stage.draw((s) => {
      s.sun(3, [0, 1, 0.01]);
      s.lookDown(30);
      s.plantGallows({ size: [30, 30], spacing: 3, viewDistance: 200 }).visible = false;
    });
    const covers = (await stage.read(async (s) => {
      const canvas = document.querySelector('canvas');
      const context = new OffscreenCanvas(64, 64).getContext('2d', { willReadFrequently: true });
      const covers = [];
      s.world.query(s.Vegetation)[0].visible = true;
      while (covers.length < 40) {
        s.engine.step(0);
        context.drawImage(canvas, 0, 0);
        const cover = context.getImageData(0, 0, 64, 64).data.filter((byte, i) => i % 4 === 1 && byte > 12).length;
        if (cover > 0) covers.push(cover);
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      return covers;
    })) as number[];
    const whole = (await stage.draw()).share(isLit) * 64 * 64;
    expect(covers[0]).toBeLessThan(0.2 * whole);
    expect(Math.max(...covers.slice(1).map((cover, i) => cover - covers[i]))).toBeLessThan(0.2 * whole);
    expect(covers.at(-1)).toBe(whole);
  });

  test('a species whose material changes at every frame holds up neither the others nor `ready`', async () => {
    const shot = await stage.draw(async (s) => {
      s.sun(3, [0, 1, 0.01]);
      s.lookDown(30);
      const red = s.Mesh({ geometry: s.box(2, 2, 2), material: s.material({ color: [0.6, 0, 0] }) });
      const species = [s.gallows({ visible: false }), s.world.spawn({ visible: false }, red)].map((model) => ({
        model,
      }));
      s.world.spawn({}, s.Vegetation({ species, size: [30, 30], spacing: 4, mixing: 1 }));
      let frames = 0;
      const off = s.engine.on('update', () => s.paint.set({ color: [0.2, 0.6, 1 / (9 + ++frames)] }));
      s.engine.start();
      while (s.graphics.stats.trianglesDrawn === 0 || frames < 10) await new Promise(requestAnimationFrame);
      await s.engine.ready();
      s.engine.stop();
      off();
    });
    expect(shot.share(([red, green]) => red > green + 50)).toBeGreaterThan(0.05);
    expect(shot.share(([red, green]) => green > red + 20)).toBeGreaterThan(0.02);
  });

  test('edits give the picture of a plot that was made so, and plants in a heap are refused', async () => {
    const edited = { size: [30, 30], spacing: 3, seed: 4, density: 0.6, clearings: [{ at: [5, 5], radius: 6 }] };
    await stage.draw((s) => {
      s.sun(3, [0, 1, 0.01]);
      s.lookDown(30);
      s.node = s.plantGallows({ size: [30, 30], spacing: 5 });
    });
    const after = await stage.draw(async (s, edited) => {
      for (const [name, value] of Object.entries(edited)) {
        s.node.set(s.Vegetation, { [name]: value });
        s.engine.step(0);
        await new Promise((resolve) => setTimeout(resolve));
      }
    }, edited);
    const fresh = await stage.draw((s, edited) => {
      s.node.destroy();
      s.node = s.plantGallows(edited);
    }, edited);
    expect(fresh.share(isLit)).toBeGreaterThan(0.05);
    expect(after.difference(fresh)).toBe(0);
    await stage.draw((s) => void s.node.set(s.Vegetation, { spacing: 0.05, size: [3, 3] }));
    expect(await triangles()).toBe(0);
    expect(await stage.takeWarnings()).toEqual(['bad-vegetation']);
  });

  test('a wall hides plants from the lists, a mirror shows them, and another sector does not', async () => {
    await stage.draw((s) => {
      s.sun(3, [0, 1, -1]);
      s.graphics.occlusion = 'always';
      s.node = s.plantGallows({ size: [60, 60], spacing: 4, viewDistance: 200 }, { position: [0, 0, -60] });
      s.camera.setPosition(0, 2, 0).set(s.Camera, { projection: 'perspective', fov: 40, near: 0.5, far: 300 });
    });
    expect(await triangles()).toBeGreaterThan(64);
    await stage.draw((s) => {
      s.wall = s.world.spawn({ position: [0, 0, -5] }, s.Mesh({ geometry: s.box(60, 60, 1) }));
    });
    expect(await triangles()).toBe(12);
    const mirrored = await stage.draw((s) => {
      s.wall.destroy();
      s.graphics.occlusion = true;
      s.node.setPosition(0, 0, 45);
      s.world.spawn({ position: [0, 2, -1] }, s.Portal({ mirror: true }));
    });
    expect(mirrored.share(([red, green]) => green > red + 20)).toBeGreaterThan(0.1);
    const apart = await stage.draw((s) => void s.node.setParent(s.world.spawn({}, s.Sector())));
    expect(apart.share(([red, green]) => green > red + 20)).toBe(0);
  });

  test('they come back after a lost device', async () => {
    await stage.open();
    const before = await stage.draw((s) => {
      s.sun(3, [1, 1, 1]);
      s.plantGallows({ viewDistance: 200 });
      s.camera.setPosition(0, 8, 0).set(s.Camera, { projection: 'perspective', near: 1, far: 300 }).lookAt([0, 0, -30]);
    });
    const after = await stage.draw(async ({ graphics }) => {
      const loser = graphics.renderer.backend.gl?.getExtension('WEBGL_lose_context');
      if (!loser) return graphics.renderer.onDeviceLost({ message: 'unplugged' });
      loser.loseContext();
      await new Promise((resolve) => setTimeout(resolve, 100));
      loser.restoreContext();
    });
    expect(before.share(isLit)).toBeGreaterThan(0.1);
    expect(after.difference(before)).toBe(0);
    await stage.takeWarnings();
    stage.takeConsole();
  });
}, 'test/nature/vegetation-kit.ts');
