import { expect } from 'vitest';
import type { Shot } from '../render/stage.ts';

/** A few of the 4,096 pixels may differ, since the GPU rounds corners that are reached by different sums. */
export function expectSame(actual: Shot, truth: Shot, pixels = 8) {
  expect(actual.difference(truth) * 4096).toBeLessThanOrEqual(pixels);
}

/** Runs in the page, and adds props to the kit. */
export function furnish(s) {
  const { world } = s;
  s.camera.set(s.Camera, { projection: 'perspective', fov: 50, far: 100 });
  s.environment.set(s.Environment, { background: '#203060' });
  const solid = (parent, color, position, scale, more = {}) =>
    world.spawn({ parent, position, scale }, s.Mesh({ geometry: s.box(), material: s.material({ color, ...more }) }));
  Object.assign(s, {
    solid,
    /** At 6 the floor would meet a wall's face, and fight with it. */
    floorDepth: 5.8,
    /** A floor and some boxes, between 0 and 6 m along -Z. */
    things(place = {}, ...components) {
      const root = world.spawn(place, ...components);
      solid(root, 'white', [0, -1.1, -3], [8, 0.2, s.floorDepth]);
      solid(root, 'red', [-0.6, -0.5, -1.2], [0.6, 1, 0.6]).rotateY(0.5);
      solid(root, 'lime', [0.8, -0.2, -2], [0.5, 1.6, 0.5]).rotateY(-0.3);
      solid(root, 'blue', [0, 0.3, -0.8], [1.2, 0.6, 0.1], { opacity: 0.5 });
      return root;
    },
    /** A flat wall in the XY plane, with a hole of that outline if one is given. */
    wall(outline = undefined, parent = null) {
      const points = (corners) => corners.map(([x, y]) => new s.three.Vector2(x, y));
      // biome-ignore format: one line
      const shape = new s.three.Shape(points([[-9, -9], [9, -9], [9, 9], [-9, 9]]));
      if (outline) shape.holes.push(new s.three.Path(points(outline)));
      const { attributes, index } = new s.three.ShapeGeometry(shape);
      const geometry = s.geometry({ positions: attributes.position.array, indices: index.array });
      return world.spawn(
        { parent },
        s.Mesh({
          geometry,
          material: s.material({ unlit: true, color: '#806040', doubleSided: true }),
          castShadow: false,
        }),
      );
    },
    look(position, target) {
      s.teleport(s.camera, { position, sector: null });
      s.camera.lookAt(target);
    },
    /** Destroys all but the camera and the environment. */
    empty() {
      for (const root of world.roots) if (root !== s.camera && root !== s.environment) root.destroy();
    },
  });
}

// biome-ignore format: outlines
export const [SQUARE, NOTCHED] = [
  [[-1.3, -0.9], [1.3, -0.9], [1.3, 1.2], [-1.3, 1.2]],
  [[-1.3, -0.9], [1.3, -0.9], [1.3, 1.2], [0.2, 0.1], [-1.3, 1.2]],
];
