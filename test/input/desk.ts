import { createEngine } from 'cyclorama';
import { cameras } from 'cyclorama/cameras';
import { Input, input } from 'cyclorama/input';
import { onTestFinished } from 'vitest';
import { ShownSize } from '../../src/picking/pixels.ts';

/** A headless engine with a 200 by 100 picture and one of each device, which the test works by hand. */
export async function desk({ plugins = [], ...options } = {}) {
  const screen = { name: 'screen', setup: (context) => context.provide(ShownSize, () => [200, 100]) };
  const engine = await createEngine({ plugins: [input(options), cameras(), screen, ...plugins] });
  onTestFinished(() => engine.dispose());
  // Many of these have a Character and no physics, on purpose.
  engine.reporter.listen(() => {});
  const actions = engine.get(Input);
  const [keyboard, mouse, gamepad] = ['keyboard', 'mouse', 'gamepad'].map((kind) => actions.connect({ kind }));
  const run = (seconds: number, rate = 60) => {
    for (let frame = 0; frame < Math.round(seconds * rate); frame++) engine.step(1 / rate);
  };
  const tap = (control: string, device = keyboard) => {
    device.set(control, 1);
    device.set(control, 0);
  };
  /** Turns the view to the right and up, in radians. */
  const look = (right: number, up = 0) => {
    mouse.move('dragX', right / 0.0025);
    mouse.move('dragY', up / 0.0025);
  };
  /** Collects the events of one type, each as its node and its value. */
  const heard = (type) => {
    const events = [];
    engine.world.events.on(type, ({ node, value }) => events.push({ node, value }));
    return events;
  };
  return { engine, world: engine.world, input: actions, keyboard, mouse, gamepad, run, tap, look, heard };
}

export function forward(node): number[] {
  return node.drawnMatrix.slice(8, 11).map((value) => -value);
}

export function drawnAt(node): number[] {
  return node.drawnMatrix.slice(12, 15);
}
