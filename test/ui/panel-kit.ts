// Runs in the page.
import * as core from 'cyclorama';
import { Input, input } from 'cyclorama/input';
import { Graphics, renderer } from 'cyclorama/render';
import * as ui from 'cyclorama/ui';

/** Opens an engine whose camera shows one pixel for each of a panel's, and puts it all in globals. */
export async function open() {
  const engine = await core.createEngine({ plugins: [renderer({ canvas, backend, studio: false }), input(), ui.ui()] });
  const { world } = engine;
  const lens = core.Camera({ projection: 'orthographic', height: innerHeight / 500 });
  // The origin is at the middle of the picture's top edge.
  const camera = world.spawn({ position: [0, -innerHeight / 1000, 2] }, lens);
  world.spawn({}, core.Environment({ background: '#808080', exposure: 0.1, toneMapping: 'aces' }));
  const heard = [];
  world.events.on(null, ({ type, node, value }) => type.name.startsWith('Panel') && heard.push([node.name, value]));
  const draw = async () => {
    engine.step();
    await engine.ready();
    engine.step();
    await engine.ready();
  };
  const placeOf = (node, part) => {
    const [x, y] = engine.get(ui.Panels).pointOf(node, part);
    return [innerWidth / 2 + 500 * x, -500 * y];
  };
  const services = { graphics: engine.get(Graphics), actions: engine.get(Input) };
  Object.assign(window, core, ui, services, { engine, world, camera, heard, draw, placeOf, renderer });
  window.quarters = () => {
    const colors = [
      [255, 0, 0, 255],
      [0, 255, 0, 255],
      [0, 0, 255, 255],
      [128, 128, 128, 255],
    ];
    const data = Uint8Array.from({ length: 1024 }, (_, i) => colors[((i >> 5) & 1) + 2 * (i >> 9)][i & 3]);
    return core.texture({ pixels: { width: 16, height: 16, data } });
  };
  window.everything = (options) => {
    const sign = ui.panel(world, { title: 'Pump', closable: true, maxHeight: 700, ...options });
    sign.text({ text: 'Station 4', style: 'heading' });
    sign.image({ texture: quarters(), label: 'Plan', height: 40 });
    const row = sign.row();
    row.button({ label: 'Start', primary: true });
    row.button({ label: 'Stop', enabled: false });
    sign.toggle('Lamp');
    sign.slider({ label: 'Flow', value: 2, max: 10, step: 0.5, unit: 'l/s' });
    sign.progress({ label: 'Tank', value: 0.4 });
    sign.list({ label: 'Valves', items: Array.from({ length: 5000 }, (_, i) => `Valve ${i}`), rows: 3 });
    sign.tree({ label: 'Parts', items: [{ label: 'Motor', children: ['Rotor', 'Stator'] }, 'Casing'], rows: 3 });
    sign.input({ label: 'Note', placeholder: 'Anything odd?' });
    return sign;
  };
}
