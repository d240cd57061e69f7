// Runs in the page: the sky's kit, with plants whose pictures can be foretold.
import * as kit from './sky-kit.ts';

export const openEngine = (options) => kit.openEngine({ studio: false, lod: true, governor: false, ...options });

export function freshKit(engine) {
  const s = kit.freshKit(engine);
  const { world } = s;
  Object.assign(s.graphics, { lod: true, pixelError: 1 });
  const paint = s.material({ color: [0.2, 0.6, 0.1], roughness: 1, specular: 0 });
  const part = (parent, position, ...sides) =>
    world.spawn({ parent, position }, s.Mesh({ geometry: s.box(...sides), material: paint }));
  /** A post 4 m high with an arm along +X, so that its turn shows. */
  function gallows(place) {
    const top = world.spawn(place);
    part(top, [0, 2, 0], 1, 4, 1);
    part(top, [1.5, 3.5, 0], 2, 1, 1);
    return top;
  }
  const plant = (species, values, place = {}) =>
    world.spawn(place, s.Vegetation({ species: [{ variation: 0, ...species }], ...values }));
  return {
    ...s,
    ...{ paint, gallows, plant },
    plantGallows: (values, place) => plant({ model: gallows({ visible: false }) }, values, place),
    /** One plant, at the origin. */
    plantOne(species) {
      const node = plant({ scale: [1, 1], ...species }, { spacing: 8, size: [16, 16], viewDistance: 500 });
      const all = s.plantsIn(node, { min: [-8, -8], max: [8, 8] });
      const clearings = all.slice(1).map(({ position: [x, , z] }) => ({ at: [x, z], radius: 0.1 }));
      const [x, , z] = all[0].position;
      return node.set(s.Vegetation, { clearings }).setPosition(-x, 0, -z);
    },
    /** From a direction, with no perspective. */
    behold: (height, middle, [x, y, z]) =>
      s.camera
        .setPosition(40 * x, middle + 40 * y, 40 * z)
        .set(s.Camera, { projection: 'orthographic', height, far: 200 })
        .lookAt([0, middle, 0]),
  };
}
