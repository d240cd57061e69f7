// Runs in the page: the demo in a storm, at the least quality.
import { createEngine } from 'cyclorama';
import { Display, display, displayLayout, Headset } from 'cyclorama/display';
import { Vegetation, Weathers } from 'cyclorama/nature';
import { Graphics, renderer } from 'cyclorama/render';
import build, { local, plugins } from '../../demos/bay.ts';

export async function storm() {
  const drawing = renderer({ canvas, backend, quality: 'low', features: { shadowSize: 0 } });
  const engine = await createEngine({ plugins: [drawing, display(), ...plugins] });
  await build(engine);
  await local(engine);
  // They take most of the time, and have such tests of their own.
  for (const plot of engine.world.query(Vegetation)) plot.destroy();
  engine.get(Weathers).set('thunderstorm');
  engine.step(0.5, { draw: false });
  return {
    engine,
    headset: engine.get(Headset),
    graphics: engine.get(Graphics),
    async pictureOn(layout) {
      engine.get(Display).show(displayLayout(layout));
      await engine.ready();
      return [...new Uint8Array(await (await this.graphics.screenshot()).arrayBuffer())];
    },
  };
}
