// A post is written as a world file and as a GLB, and both are opened beside it. Only the world file keeps its Spin.
import { box, Components, defineComponent, definePlugin, type Engine, field, Mesh, material } from 'cyclorama';

const Spin = defineComponent('Spin', { speed: field.number({ default: 1, unit: 'rad/s' }) });

export const plugins = [
  definePlugin({
    name: 'spin',
    setup(context) {
      context.add(Components, Spin);
      context.on('update', ({ dt }) => {
        for (const node of context.engine.world.query(Spin)) node.rotateY(dt * (node.get(Spin)?.speed ?? 0));
      });
    },
  }),
];

export default async (engine: Engine): Promise<void> => {
  const { encode } = await import('cyclorama/saving');
  const post = engine.world.spawn({}, Mesh({ geometry: box(0.5, 2), material: material({ color: 'gold' }) }), Spin());
  for (const [name, x] of [
    ['post.world.json', -2],
    ['post.glb', 2],
  ] as const) {
    const { files } = await encode(engine, name, { node: post });
    const copy = await engine.load(files.get(name) as Blob, { name });
    copy.setPosition(x, 0, 0);
  }
};
