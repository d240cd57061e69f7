import { box, defineComponent, field, Light, Mesh, material, Random, UNSAVED } from 'cyclorama';
import { encode } from 'cyclorama/saving';

export const Score = defineComponent('Score', { points: field.number(), rival: field.node() });

export async function savedText(engine, options = {}) {
  const { files } = await encode(engine, 'a.world.json', options);
  return files.get('a.world.json').text();
}

/** Returns a function that makes one seeded edit of any kind. */
export function meddler(world, seed) {
  const random = new Random(seed);
  const paints = [material({ color: 'red' }), material({ color: 'blue' })];
  const isSaved = (node) => !node || (!node.tags.includes(UNSAVED) && isSaved(node.parent));
  const all = () => world.store.subtree(0).filter(isSaved);
  const any = () => (all().length > 0 ? random.pick(all()) : spawn(null));
  const spawn = (parent) =>
    world.spawn(
      { name: `n${random.int(0, 999)}`, parent, position: [random.next(), 1, 2] },
      Mesh({ geometry: box(1, random.int(1, 3), 1), material: random.pick(paints) }),
    );
  const holds = (node, other) => other !== null && (other === node || holds(node, other.parent));
  const edits = [
    () => spawn(null),
    () => spawn(any()),
    () => spawn(any()),
    () => any().destroy(),
    () => any().setPosition(random.next(), random.next(), 1e6 * random.next()),
    () => any().rotateY(random.next()),
    () => any().setScale(1 + random.next()),
    () => Object.assign(any(), { name: `m${random.int(0, 9)}`, visible: random.next() < 0.7 }),
    () => any().set(Score, { points: random.int(0, 5), rival: any() }),
    () => any().remove(random.pick([Score, Mesh, Light])),
    () => any().set(Light, { intensity: random.next() }),
    () => random.pick(paints).set({ roughness: random.next() }),
    () => any().set(Mesh, { geometry: box(2, 2, 2), material: material({ roughness: random.next() }) }),
    () => {
      const [node, sibling] = [any(), any()];
      if (!holds(node, sibling)) node.setParent(sibling.parent, { before: sibling });
    },
    () => {
      const [node, parent] = [any(), any()];
      if (!holds(node, parent)) node.setParent(parent);
    },
  ];
  return (count = 1) => {
    for (let i = 0; i < count; i++) random.pick(edits)();
  };
}
