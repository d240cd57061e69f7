import { expect, test } from 'vitest';
import { colourDistance } from '../support/pixels.ts';
import { expectExtent, isBlack, isLit, onBothBackends } from './stage.ts';

const like = (wanted: number[]) => (colour: number[]) => colourDistance(colour, wanted) < 12;
const [BOUNDS, FRUSTUM, BOXED] = [like([61, 220, 132]), like([255, 194, 51]), like([169, 206, 255])];
const [RED, BLUE] = [like([255, 0, 0]), like([0, 0, 255])];

onBothBackends((stage) => {
  const open = (options = {}) => stage.open({ occlusion: 'always', ...options });

  test('bounds box what is drawn, and leave nothing behind', async () => {
    await open();
    const plain = await stage.draw(({ world, Mesh, material, sphere }) => {
      const mesh = Mesh({ geometry: sphere(0.4), material: material({ color: 'red', unlit: true }) });
      world.spawn({ position: [0.3, 0.2, 0] }, mesh);
    });
    const boxed = await stage.draw(({ graphics }) => Object.assign(graphics.debug, { bounds: true }));
    expectExtent(boxed.extent(BOUNDS), [-0.1, -0.2, 0.7, 0.6]);
    expect(boxed.on(0.3, 0.2)).toSatisfy(RED);
    const after = await stage.draw(({ graphics }) => Object.assign(graphics.debug, { bounds: false }));
    expect(after.difference(plain, 0)).toBe(0);
    expect(await stage.read(({ graphics }) => graphics.passes)).not.toContain('debug');
  });

  test('a box follows its node, is faint where covered, and goes with the node', async () => {
    await open();
    const shot = await stage.draw((kit) => {
      kit.part = kit.panel({ color: 'red', unlit: true }, { scale: 1.1 });
      kit.panel({ color: 'black', unlit: true }, { position: [1, 0, 1] });
      kit.graphics.debug.boxed = [kit.part];
    });
    expectExtent(shot.extent(BOXED), [-0.55, -0.55, 0, 0.55]);
    expectExtent(shot.extent(isLit), [-0.55, -0.55, 0.55, 0.55]);
    const moved = await stage.draw(({ part }) => part.setPosition(0, 0.3, 0));
    expectExtent(moved.extent(BOXED), [-0.55, -0.25, 0, 0.85]);
    expect((await stage.draw(({ part }) => part.destroy())).share(isLit)).toBe(0);
  });

  test('a frozen camera keeps out what it could not see, and shows its frustum', async () => {
    await open();
    await stage.draw(({ panel, graphics }) => {
      const paint = (color) => ({ color, unlit: true, doubleSided: true });
      panel(paint('red'), { position: [0, 0, 1], scale: 1.6 });
      panel(paint('blue'), { scale: 0.5 });
      panel(paint('blue'), { position: [1.6, 0, 0], scale: 0.5 });
      graphics.debug.frozen = true;
    });
    // From behind, and twice as wide.
    const frozen = await stage.draw(({ camera, Camera }) => {
      camera.set(Camera, { height: 4 }).setPosition(0, 0, -5).lookAt([0, 0, 0]);
    });
    expectExtent(frozen.extent(RED), [-0.4, -0.4, 0.4, 0.4]);
    expectExtent(frozen.extent(FRUSTUM), [-0.5, -0.5, 0.5, 0.5]);
    expect(frozen.share(BLUE)).toBe(0);
    const thawed = await stage.draw(({ graphics }) => Object.assign(graphics.debug, { frozen: false }));
    expect([thawed.on(0, 0), thawed.on(-0.8, 0)].map(BLUE)).toEqual([true, true]);
    expect(thawed.share(FRUSTUM)).toBe(0);
  });

  test('the occlusion buffer is shown upright, nearer in a lighter grey', async () => {
    await open();
    const shot = await stage.draw(({ panel, graphics }) => {
      const black = { color: 'black', unlit: true };
      for (const [x, z] of [
        [-0.5, 4],
        [0.5, -20],
      ]) {
        panel(black, { position: [x, 0.5, z], scale: 1 });
        panel(black, { position: [x, 0.5, -40], scale: 0.1 });
      }
      graphics.debug.occlusion = true;
    });
    const [left, bottom, right, top] = shot.extent(isLit);
    expect(Math.max(right, top)).toBeLessThan(-0.3);
    const inset = (x, y) => shot.on(left + x * (right - left), bottom + y * (top - bottom));
    expect(inset(0.25, 0.75)).toSatisfy(like([255, 255, 255]));
    expect(inset(0.75, 0.75)).toSatisfy(([red, , blue]) => red === blue && red > 50 && red < 150);
    expect(inset(0.5, 0.25)).toSatisfy(like([16, 24, 48]));
    const off = await stage.draw(({ graphics }) => Object.assign(graphics, { occlusion: false }));
    expect(off.share((colour) => !isBlack(colour) && !like([16, 24, 48])(colour))).toBe(0);
  });

  test('levels are coloured, and full detail is grey', async () => {
    await open({ lod: true });
    const saturation = (colour) => Math.max(...colour) - Math.min(...colour);
    const shot = await stage.draw(({ world, sun, Mesh, material, sphere, box, graphics }) => {
      sun(3);
      const paint = material({ color: 'red' });
      world.spawn({ position: [-0.5, 0, 0] }, Mesh({ geometry: box(0.5), material: paint }));
      world.spawn({ position: [0.5, 0, 0] }, Mesh({ geometry: sphere(0.3, { segments: 96 }), material: paint }));
      graphics.debug.levels = true;
    });
    expect(shot.on(-0.5, 0)).toSatisfy((colour) => isLit(colour) && saturation(colour) < 5);
    expect(saturation(shot.on(0.5, 0))).toBeGreaterThan(60);
    const full = await stage.draw(({ graphics }) => Object.assign(graphics, { lod: false }));
    expect(full.on(0.5, 0)).toSatisfy((colour) => isLit(colour) && saturation(colour) < 5);
    const off = await stage.draw(({ graphics }) => Object.assign(graphics.debug, { levels: false }));
    expect(off.on(0.5, 0)).toSatisfy(([red, green]) => red > 150 && green < 80);
  });

  test('a bad value is named once, and put back', async () => {
    await open();
    const outcome = await stage.read(({ engine, graphics }) => {
      graphics.debug.bounds = 'yes';
      const messages = [0, 1].map(() => {
        try {
          engine.step(0);
          return 'drawn';
        } catch (error) {
          return error.message;
        }
      });
      return [...messages, graphics.debug.bounds];
    });
    expect(outcome).toEqual([expect.stringContaining('debug.bounds'), 'drawn', false]);
  });
});
