import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { Picture } from '../support/pixels.ts';
import { settle, useViewer } from '../support/viewer.ts';

const open = useViewer();

async function openDemo() {
  const page = await open(folderWith(), ['portals'], { viewport: { width: 400, height: 250 } });
  await page.evaluate(() => {
    const { engine, graphics } = viewer.session;
    graphics.governor.enabled = false;
    engine.clock.paused = true;
  });
  const where = () =>
    page.evaluate(() => {
      const { camera } = viewer.session.engine.observer;
      return {
        position: camera.worldPosition,
        sector: viewer.session.engine.observer.views(1)[0].sector?.name ?? null,
      };
    });
  return {
    where,
    /** Stands at a place in a node's space, in the present sector, and faces another. */
    async stand(name, place, target) {
      await page.evaluate(
        ([name, ...points]) => {
          const { engine, stage } = viewer.session;
          const m = engine.world.find(name).worldMatrix;
          const [eye, aim] = points.map(([x, y, z]) =>
            stage.pose.position
              .clone()
              .fromArray([0, 1, 2].map((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i])),
          );
          stage.follow();
          stage.pose.face(aim.sub(eye)).position.copy(eye);
          stage.apply();
        },
        [name, place, target],
      );
      await settle(page);
    },
    async shot(name) {
      await page.evaluate(() => viewer.session.engine.ready());
      const png = await page.evaluate(async () => [
        ...new Uint8Array(await (await viewer.session.graphics.screenshot()).arrayBuffer()),
      ]);
      return new Picture(png).save(`portals-demo-${name}`);
    },
    /** Holds a key until the camera is as wanted. */
    async walk(key, arrived) {
      await page.keyboard.down(key);
      await expect.poll(where, { timeout: 90_000, interval: 20 }).toSatisfy(arrived);
      await page.keyboard.up(key);
    },
  };
}

test('the viewer walks into the booth and out, and up the stairs for ever, with no flash at any portal', async () => {
  const { stand, shot, walk, where } = await openDemo();
  /** Steps 2 mm across a portal, looking aside. */
  const cross = async (name, [x, y], turn) => {
    await stand(name, [x, y, 0.001], [x + turn, y - 0.1, -0.999]);
    const before = await shot(`${name}-before`);
    await stand(name, [x, y, -0.001], [x + turn, y - 0.1, -1.001]);
    expect((await shot(`${name}-after`)).difference(before, 24), name).toBeLessThan(0.01);
  };

  await stand('booth', [0, 1.6, 1.5], [0, 1.6, 0]);
  await shot('booth');
  await walk('w', ({ sector }) => sector === 'hall');
  await shot('hall');
  await walk('s', ({ sector }) => sector === null);
  await cross('booth', [0.3, 1.6], -1);
  await stand('way out', [1.5, 1.6, 5], [0, 1.8, 0]);
  await shot('way-out');
  await cross('way out', [0, 1.6], 0.7);
  expect((await where()).sector).toBe(null);

  await stand('mirror', [2, 1.4, 3], [0, 1.6, 0]);
  await shot('mirror');
  await stand('stair door', [0, 1.6, 1], [0, 1.8, 0]);
  await cross('stair door', [0, 1.6], 0.5);
  expect((await where()).sector).toBe('staircase');
  await cross('top of the stairs', [0.2, 1.6], 0.3);
  await stand('top of the stairs', [0, 1.6, 1], [0, 1.8, 0]);
  await shot('stairs');
  const [, height] = (await where()).position;
  await walk('w', ({ position }) => position[1] < height - 0.1);
  await stand('gallery door', [0, 2.6, 5], [0, 1.6, 0]);
  await shot('down');
  await walk('w', ({ sector }) => sector === null);
});
