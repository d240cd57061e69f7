// A component of your own, made known by a plugin whose system drives every node that has it.
import { box, Components, defineComponent, definePlugin, type Engine, field, Mesh, material } from 'cyclorama';

export const Spin = defineComponent('Spin', { speed: field.number({ default: 1, unit: 'rad/s' }) });

const spinning = definePlugin({
  name: 'spinning',
  setup(context) {
    context.add(Components, Spin);
    context.on('fixed', ({ dt }) => {
      for (const node of context.engine.world.query(Spin)) node.rotateY(dt * (node.get(Spin)?.speed ?? 0));
    });
  },
});

export const plugins = [spinning];

export default async function ({ world }: Engine): Promise<void> {
  const crate = Mesh({ geometry: box(), material: material({ color: 'steelblue' }) });
  world.spawn({ name: 'slow', position: [-1, 0, 0] }, crate, Spin({ speed: 0.5 }));
  world.spawn({ name: 'fast', position: [1, 0, 0] }, crate, Spin({ speed: 2 }));
}
