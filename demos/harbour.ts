// A model harbour of over 20,000 separate parts. Nothing is merged or instanced by hand: the engine does that.
import { type Engine, Environment, Light } from 'cyclorama';
import { Kit } from './harbour/kit.ts';
import { buildLand } from './harbour/land.ts';
import { buildRefinery } from './harbour/refinery.ts';
import { buildTerminal } from './harbour/terminal.ts';

export default async function harbour({ world, random }: Engine): Promise<void> {
  const kit = new Kit(world, random);
  const site = kit.group('harbour', [0, 0, 0], () => {
    buildLand(kit);
    buildRefinery(kit);
    buildTerminal(kit);
  });
  // The first view then shows the refinery beside the ship, not behind it.
  site.rotateY(1);

  const sun = Light({ type: 'directional', color: '#ffeed8', intensity: 2.8, shadows: true });
  world.spawn({ name: 'sun', position: [8, 6.5, -1.5] }, sun).lookAt([0, 0, 0]);
  world.spawn({ name: 'sky' }, Environment({ background: '#2c3440', intensity: 0.7 }));
}
