// A plugin that takes over culling: it keeps what the built-in culler would, but only within a range of the eye.
import { box, Camera, Cullers, definePlugin, type Engine, Mesh } from 'cyclorama';

const RANGE = 30;

const shortSight = definePlugin({
  name: 'short sight',
  setup(context) {
    context.add(Cullers, {
      name: 'range',
      cull({ view, shadow, inFrustum, inSight, node }) {
        if (shadow) return inFrustum();
        const eye = view.pose.elements.slice(12, 15);
        return inSight().filter((mesh) => Math.hypot(...node(mesh).worldPosition.map((at, i) => at - eye[i])) < RANGE);
      },
    });
  },
});

export const plugins = [shortSight];

export default async function ({ world }: Engine): Promise<void> {
  const post = Mesh({ geometry: box(0.5, 2, 0.5) });
  for (let i = 0; i < 2500; i++) world.spawn({ position: [2 * (i % 50) - 49, 1, 2 * Math.floor(i / 50) - 49] }, post);
  world.spawn({ position: [0, 12, 20] }, Camera()).lookAt([0, 0, 0]);
}
