// A signboard in several scripts, a name that turns to the eye, and a clock on the head-up display.
import { box, Camera, type Engine, Mesh, material } from 'cyclorama';
import { HudText, Text, ui } from 'cyclorama/ui';

export const plugins = [ui()];

const GREETINGS = ['Welcome 👋', 'أهلاً وسهلاً', 'स्वागत है', 'ยินดีต้อนรับ', 'ようこそ'];

export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const board = world.spawn(
    { name: 'board', position: [0, 1.2, 0] },
    Mesh({ geometry: box(1.8, 1.6, 0.1), material: material({ color: 'darkgreen' }) }),
  );
  world.spawn(
    { parent: board, position: [0, 0, 0.05] },
    Text({ text: GREETINGS.join('\n'), size: 0.2, align: 'center' }),
  );
  world.spawn(
    { parent: board, position: [0, 0.9, 0] },
    Text({
      text: 'North gate',
      size: 0.25,
      weight: 700,
      color: 'gold',
      outline: 0.06,
      anchor: 'bottom',
      facing: 'eye',
    }),
  );

  // The time on show is this participant's own business, so it is an override and is never saved or sent.
  const clock = world.spawn({ name: 'clock' }, HudText({ anchor: 'bottom-right', background: 'black' }));
  engine.on('update', ({ time }) => clock.override(HudText, { text: `${time.toFixed(1)} s` }));
  world.spawn({ position: [1.2, 1.7, 3] }, Camera()).lookAt([0, 1.4, 0]);
}
