// A component's event: each lamp that lights passes the signal on to the next.
import { Components, defineComponent, definePlugin, type Engine, field, Look, Mesh, material, sphere } from 'cyclorama';

const Lamp = defineComponent('Lamp', { next: field.node(), signal: field.event(field.color()) });

export const plugins = [
  definePlugin({
    name: 'lamps',
    setup(context) {
      const { world, clock } = context.engine;
      context.add(Components, Lamp);
      const stopListening = world.events.on(Lamp.events.signal, ({ node, value }) => {
        if (!node?.alive) return;
        node.set(Look, { tint: value });
        const next = node.get(Lamp)?.next;
        if (next) clock.after(0.25, () => world.events.emit(Lamp.events.signal, value, next));
      });
      context.onDispose(stopListening);
    },
  }),
];

export default async function ({ world, clock, random }: Engine): Promise<void> {
  const bulb = Mesh({ geometry: sphere(0.4), material: material({ roughness: 0.3 }) });
  const lamps = Array.from({ length: 8 }, (_, index) => world.spawn({ position: [index, 0, 0] }, bulb));
  for (const [index, lamp] of lamps.entries()) lamp.add(Lamp({ next: lamps[index + 1] }));
  clock.every(1, () => world.events.emit(Lamp.events.signal, `hsl(${random.int(0, 359)} 90% 55%)`, lamps[0]));
}
