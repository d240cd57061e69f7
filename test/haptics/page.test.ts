import { describe, expect, it, vi } from 'vitest';
import { MockVrpn } from '../devices/mocks.ts';
import { useBrowser } from '../support/browser.ts';
import { folderWith } from '../support/command.ts';
import { colourDistance } from '../support/pixels.ts';
import { pictureOf, settle, useViewer } from '../support/viewer.ts';

describe.each(['webgl2', 'webgpu'] as const)('a dent on %s', (backend) => {
  const test = useBrowser(backend, { width: 200, height: 100 });

  it('has the profile of its formula, on its own mesh only, and turns the normals to match', async () => {
    await test.page.evaluate(async () => {
      const { Camera, createEngine, Dent, Mesh, material, plane } = cyclorama;
      window.engine = await createEngine({
        plugins: [cycloramaRender.renderer({ canvas, backend, antialias: false })],
      });
      const { world } = engine;
      const sheet = Mesh({
        geometry: plane(4, 4, { segments: 160 }),
        material: material({ color: 'red', doubleSided: true }),
      });
      const at = (x, y, z) => [x + 5e5, y, z];
      window.dented = world.spawn({ position: at(0, 0, 0), scale: 0.5 }, sheet);
      window.other = world.spawn({ position: at(0, 0.4, 0), scale: 0.5 }, sheet);
      dented.add(Dent({ point: [0.4, 0, 0], push: [0, -0.6, 0], radius: 0.5 }));
      window.camera = world.spawn({ position: at(0, 0, 5) }, Camera({ projection: 'orthographic', height: 1 }));
      await engine.ready();
      engine.step(0);
    });
    const side = await test.picture();
    const isRed = ([r, g]) => r > g + 30;
    for (const x of [0.2, 0.35, 0.5]) {
      const rows = Array.from({ length: 100 }, (_, y) => y).filter((y) => isRed(side.at(100 + x * 100, y)));
      expect(Math.abs(rows.at(-1) + 1 - (50 + 30 * (1 - ((x - 0.2) / 0.5) ** 2) ** 3))).toBeLessThan(1.6);
      expect(rows[0]).toBeGreaterThanOrEqual(49);
    }
    // The same shape, made of plain vertices, must be shaded alike.
    const fromAbove = async (baked) => {
      await test.page.evaluate(async (baked) => {
        const { Dent, geometry, Mesh } = cyclorama;
        other.visible = false;
        camera.setPosition(5e5, 3, 0).lookAt([5e5, 0, 0]);
        if (baked) {
          const { positions, indices } = dented.get(Mesh).geometry.values;
          const height = (x, z) => -0.6 * Math.max(1 - (x - 0.4) ** 2 - z ** 2, 0) ** 3;
          const [moved, normals] = [[], []];
          for (let i = 0; i < positions.length; i += 3) {
            const [x, z] = [positions[i], positions[i + 2]];
            moved.push(x, height(x, z), z);
            normals.push(height(x - 1e-4, z) - height(x + 1e-4, z), 2e-4, height(x, z - 1e-4) - height(x, z + 1e-4));
          }
          dented.remove(Dent).set(Mesh, { geometry: geometry({ positions: moved, normals, indices }) });
        }
        await engine.ready();
        engine.step(0);
      }, baked);
      return test.picture();
    };
    const drawn = await fromAbove(false);
    expect(colourDistance(drawn.at(112, 64), drawn.at(20, 50))).toBeGreaterThan(10);
    expect(drawn.difference(await fromAbove(true), 5)).toBeLessThan(0.01);
  });
});

describe('on a page with no shared memory', () => {
  const test = useBrowser('webgl2', {
    isolated: false,
    modules: { cyclorama: 'src/index.ts', cycloramaRender: 'src/render/index.ts', haptics: 'src/haptics/index.ts' },
  });

  it('the mouse presses a surface, and the wheel presses harder', async () => {
    const { page } = test;
    await page.evaluate(async () => {
      const { box, Camera, createEngine, Mesh } = cyclorama;
      const engine = await createEngine({
        plugins: [cycloramaRender.renderer({ canvas, backend }), haptics.haptics()],
      });
      engine.world.spawn({ name: 'block' }, Mesh({ geometry: box(0.1) }));
      engine.world.spawn({ position: [0, 0, 0.2] }, Camera({ near: 0.01 }));
      const stylus = engine.world.spawn({}, haptics.Stylus());
      window.feels = (newtons) => {
        const state = engine.get(haptics.Haptics).state(stylus);
        return state && Math.abs(state.force[2] - newtons) < 0.01 && Boolean(state.touching) === newtons > 0;
      };
      engine.start();
    });
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    await page.mouse.move(80, 60);
    await page.waitForFunction(() => feels(0));
    await page.mouse.down();
    await page.waitForFunction(() => feels(500 * 0.004));
    await page.mouse.wheel(0, -100);
    await page.waitForFunction(() => feels(500 * 0.005));
    await page.mouse.up();
    await page.waitForFunction(() => feels(0));
    expect(test.messages).toEqual([]);
  });
});

describe('the viewer', () => {
  const open = useViewer();
  const floor = 'v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n';
  const reading = (page) => page.waitForFunction(() => viewer.session.engine.world.find('force')?.shown);

  it('lends any model a stylus, which presses where a drag would have turned the view', async () => {
    const page = await open(folderWith({ 'floor.obj': floor }), ['floor.obj']);
    const eye = () => page.evaluate(() => viewer.session.stage.camera.position);
    const before = await eye();
    await page.getByRole('button', { name: 'Touch' }).click();
    await page.waitForFunction(() => viewer.session.engine.plugins.includes('haptics'));
    await pictureOf(page);
    await page.mouse.move(320, 200);
    const isPressing = () => page.evaluate(() => viewer.session.engine.world.find('force')?.shown);
    // A press that comes before the loop's thread has the floor goes through it, until the stylus is lifted.
    await vi.waitFor(
      async () => {
        await page.mouse.up();
        await page.mouse.move(320, 200);
        await settle(page, 30);
        await page.mouse.down();
        await page.mouse.move(340, 200, { steps: 3 });
        await expect.poll(isPressing, { timeout: 10_000 }).toBe(true);
      },
      { timeout: 90_000 },
    );
    expect(await eye()).toEqual(before);
    await page.mouse.up();
    await page.getByText('Hold on a surface').waitFor({ state: 'hidden' });
    await page.keyboard.press('9');
    await page.waitForFunction(() => !viewer.session.engine.world.find('stylus'));
  });

  it("has the command's own loop drive a force device, and stops that when the page goes", async () => {
    const mock = await MockVrpn.start();
    try {
      const lab = { version: 1, sources: [{ vrpn: mock.address }], stylus: { device: 'Phantom0' } };
      const scene = {
        format: 'cyclorama-world',
        version: 1,
        nodes: [
          { position: [0, -0.5, 0], components: { Mesh: { geometry: { generator: 'box' } } } },
          { components: { Stylus: {} } },
        ],
      };
      const files = { 'lab.json': JSON.stringify(lab), 'a.world.json': JSON.stringify(scene) };
      // Down into the floor and up again, every two seconds.
      mock.every(4, () => mock.pose('Phantom0', 0, [0, 0.004 * Math.cos((Date.now() / 1000) * Math.PI), 0]));
      const page = await open(folderWith(files), ['a.world.json', '--devices', 'lab.json'], {
        viewport: { width: 320, height: 240 },
      });
      await reading(page);
      const planes = () => mock.forces.filter(({ type }) => type === 'Plane');
      await expect.poll(() => planes().some(({ normal }) => normal[1] > 0.999), { timeout: 60_000 }).toBe(true);
      await page.goto('about:blank');
      await expect.poll(() => [mock.clients.size, planes().at(-1).isStop], { timeout: 60_000 }).toEqual([1, true]);
    } finally {
      await mock.close();
    }
  });
});
