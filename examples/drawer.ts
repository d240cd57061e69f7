// A three.js object of your own, drawn inside the scene's pass: it shows in mirrors, and takes its turn among glass.
import { box, definePlugin, type Engine, Mesh, material } from 'cyclorama';
import { Drawers } from 'cyclorama/render';
import { BoxGeometry, EdgesGeometry, LineBasicNodeMaterial, LineSegments, Vector3 } from 'cyclorama/three';

const PLACE = new Vector3(0, 0, 0);

const cage = definePlugin({
  name: 'cage',
  setup(context) {
    context.add(Drawers, {
      name: 'cage',
      create() {
        const edges = new EdgesGeometry(new BoxGeometry(0.8, 0.8, 0.8));
        const object = new LineSegments(edges, new LineBasicNodeMaterial({ color: 'yellow' }));
        object.frustumCulled = false;
        return {
          update: () => false,
          begin: ({ origin: [x, y, z] }) => object.matrixWorld.makeTranslation(PLACE.x - x, PLACE.y - y, PLACE.z - z),
          cull: ({ view }) => [{ object, distance: -PLACE.clone().applyMatrix4(view.pose.clone().invert()).z }],
          dispose() {
            edges.dispose();
            object.material.dispose();
          },
        };
      },
    });
  },
});

export const plugins = [cage];

export default async function ({ world }: Engine): Promise<void> {
  world.spawn({}, Mesh({ geometry: box(0.5), material: material({ color: 'steelblue' }) }));
  world.spawn({ position: [0, 0, 0.6] }, Mesh({ geometry: box(1.2, 1.2, 0.02), material: material({ opacity: 0.4 }) }));
}
