// Runs in the page.
import { freshKit as plainKit } from '../render/kit.ts';
import { hollowSphere } from './shapes.ts';

export { openEngine } from '../render/kit.ts';

export function freshKit(engine) {
  const kit = plainKit(engine);
  const solid = (geometry, color, place = {}, more = {}) =>
    kit.world.spawn(place, kit.Mesh({ geometry, material: kit.material({ unlit: true, color, ...more }) }));
  return Object.assign(kit, { hollowSphere, solid });
}
