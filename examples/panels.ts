// Two panels that work one ring: one on the page, and one in the world, with a camera's picture and a text field.
import { blankTexture, Camera, CameraTexture, type Engine, Look, Mesh, material, plane, torus } from 'cyclorama';
import { PanelProgress, PanelSlider, PanelText, panel, ui } from 'cyclorama/ui';

export const plugins = [ui()];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  world.spawn({ position: [0, 1.5, 1.5] }, Camera()).lookAt([0, 1.3, 0]);
  world.spawn({ name: 'floor' }, Mesh({ geometry: plane(8, 8), material: material({ color: '#7d8590' }) }));
  const ring = world.spawn(
    { name: 'ring', position: [0.3, 1.2, -0.6] },
    Mesh({ geometry: torus(0.3, 0.1), material: material({ roughness: 0.3 }) }),
    Look({ tint: 'tomato' }),
  );
  ring.rotateX(1);

  const controls = panel(world, { title: 'Ring', width: 260, closable: true });
  const speed = controls.slider({ label: 'Speed', value: 0.5, max: 3, step: 0.1, unit: 'rad/s' });
  controls.toggle('Wireframe', (wireframe) => ring.set(Look, { wireframe }));
  const colors = ['tomato', 'gold', 'seagreen', 'steelblue', 'orchid', 'ivory'];
  controls.list({ label: 'Colour', items: colors, value: 'tomato', rows: 4 }, (tint) => ring.set(Look, { tint }));
  const size = controls.progress({ label: 'Size', value: 0.5 });
  const resize = (by: number): void => {
    ring.setScale(Math.min(Math.max(ring.scale[0] + by, 0.2), 2));
    size.set(PanelProgress, { value: ring.scale[0] / 2 });
  };
  const buttons = controls.row();
  buttons.button('Shrink', () => resize(-0.2));
  buttons.button({ label: 'Grow', primary: true }, () => resize(0.2));
  engine.on('update', ({ dt }) => ring.rotateZ(dt * (speed.get(PanelSlider)?.value ?? 0)));

  const feed = blankTexture();
  world.spawn({ position: [0.3, 2.2, -0.2] }, Camera(), CameraTexture({ texture: feed })).lookAt(ring.position);
  const sign = panel(world, { title: 'From above', show: 'world', position: [-0.6, 2, 0] });
  sign.node.rotateY(0.3);
  sign.image({ texture: feed, label: 'The ring, seen from above', height: 130 });
  const parts = [{ label: 'Room', children: ['floor', { label: 'Exhibits', children: ['ring'] }] }];
  const note = sign.text({ text: 'Choose a part, or leave a note.', style: 'note' });
  sign.tree({ items: parts, open: ['Room'], rows: 4 }, (text) => note.set(PanelText, { text }));
  sign.input({ placeholder: 'Leave a note' }, undefined, (text) => note.set(PanelText, { text }));
  sign.button('Bring the controls back', () => {
    controls.node.visible = true;
  });
}
