import { Cut, CutHandles, createEngine, Pointer } from 'cyclorama';
import { handles } from 'cyclorama/handles';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';

const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

/** A cut under a moved parent, and a wand that drags a handle from where it is to a point. */
async function open(shape: 'plane' | 'box') {
  const engine = await createEngine({ plugins: [handles()] });
  const { world } = engine;
  const cut = world.spawn({ parent: world.spawn({ position: [10, 0, 0] }), scale: 2 }, Cut({ shape }), CutHandles());
  const wand = new Pointer(world);
  engine.step(0);
  const drag = (name: string, by: number[]) => {
    const from = new Vector3(...world.find(name).worldPosition);
    const origin = from.clone().add(new Vector3(4, 3, 5));
    const aim = (point: Vector3) =>
      wand.aim({ origin: origin.toArray(), direction: point.clone().sub(origin).toArray() });
    aim(from);
    expect(wand.press()).toBe(true);
    // It holds the handle's surface, not its middle.
    let pressed: Vector3;
    const stop = world.events.on(null, ({ value }) => (pressed ??= new Vector3(...value.point)));
    wand.stray();
    engine.step(0);
    stop();
    aim(pressed.add(new Vector3(...by)));
    wand.release();
    engine.step(0);
  };
  return { engine, world, cut, drag };
}

test('an arrow slides a plane along its normal, and a ball tilts it about its middle', async () => {
  const { world, cut, drag } = await open('plane');
  drag('slide +x+y', [0, 0, -0.7]);
  expect(cut.worldPosition).toEqual(near([10, 0, -0.7]));
  expect(world.find('slide +x+y').worldPosition).toEqual(near([11, 1, -0.7]));
  drag('tilt +y', [0, 0, 1]);
  expect(cut.rotation).toEqual(near([Math.sin(Math.PI / 8), 0, 0, Math.cos(Math.PI / 8)]));
  expect(cut.worldPosition).toEqual(near([10, 0, -0.7]));
});

test('an arrow moves one face of a box, and never through the other', async () => {
  const { cut, drag } = await open('box');
  drag('resize +x', [1, 0, 0]);
  expect([...cut.position, ...cut.scale]).toEqual(near([0.5, 0, 0, 3, 2, 2]));
  drag('resize +y', [0, -5, 0]);
  expect([...cut.position, ...cut.scale]).toEqual(near([0.5, -0.99, 0, 3, 0.02, 2]));
});

test('a ball carries a box, and handles go with their component', async () => {
  const { engine, world, cut, drag } = await open('box');
  drag('move +x+y+z', [0.75, -1, 0]);
  expect(cut.position).toEqual(near([0.75, -1, 0]));
  cut.remove(CutHandles);
  engine.step(0);
  expect(world.size).toBe(2);
});
