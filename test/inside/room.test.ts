import { Cut, CutHandles, Pointer } from 'cyclorama';
import { handles } from 'cyclorama/handles';
import { expect, test } from 'vitest';
import { expectNear } from '../core/checks.ts';
import { stage } from '../net/kit.ts';

test("a participant's handles move the one cut, for all", async () => {
  const kit = await stage(({ world }) => world.spawn({ name: 'cut' }, Cut(), CutHandles()), {
    plugins: () => [handles()],
  });
  const [ann, bob] = [await kit.join({ name: 'Ann' }), await kit.join({ name: 'Bob' })];
  await kit.run(0.2);
  const pointer = new Pointer(ann.world);
  const aim = (z) => pointer.aim({ origin: [3, 0.5, z], direction: [-1, 0, 0] });
  aim(0);
  expect(pointer.press()).toBe(true);
  await kit.run(0.5, (frame) => aim((frame + 1) / 30));
  pointer.release();
  await kit.run(1.5);
  expectNear(bob.world.find('slide +x+y').worldPosition, [0.5, 0.5, 1], 0.001);
  expect(kit.server.world.find('slide +x+y')).toBeFalsy();
});
