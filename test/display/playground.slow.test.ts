import { createEngine, teleport } from 'cyclorama';
import { Driver } from 'cyclorama/cameras';
import { immerse } from 'cyclorama/display';
import { Input } from 'cyclorama/input';
import { expect, onTestFinished, test } from 'vitest';
import build, { plugins } from '../../demos/playground.ts';

test("a tracked person gets into the playground's car, drives it and gets out, with no change to the demo", async () => {
  const engine = await createEngine({ plugins });
  onTestFinished(() => engine.dispose());
  await build(engine);
  const run = (frames: number) => {
    for (let frame = 0; frame < frames; frame++) engine.step(1 / 72);
  };
  run(10);
  const desktop = engine.observer.camera;
  const person = immerse(engine, { hands: 'both' });
  const [left, right] = ['leftHand', 'rightHand'].map((kind) => engine.get(Input).connect({ kind }));
  const hold = (device, control: string, frames: number) => {
    device.set(control, 1);
    run(frames);
    device.set(control, 0);
    run(5);
  };
  const [[car], player] = [engine.world.query(Driver), engine.world.find('player')];
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);
  const parked = car.worldPosition;
  teleport(player, { position: [parked[0], 0, parked[2] + 3.5] });
  run(10);
  person.wand.lookAt(parked);
  hold(right, 'primary', 2);
  const seat = person.head.worldPosition;
  hold(left, 'stickY', 150);
  hold(right, 'secondary', 150);
  expect(apart(car.worldPosition, parked)).toBeGreaterThan(4);
  expect(apart(person.head.worldPosition, seat)).toBeGreaterThan(4);
  hold(right, 'primary', 2);
  expect(car.get(Driver).enabled).toBe(false);
  expect(apart(person.head.worldPosition, player.worldPosition)).toBeLessThan(0.05);
  person.leave();
  expect([engine.observer.camera.id, engine.reporter.reports]).toEqual([desktop.id, []]);
});
