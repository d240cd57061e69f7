// A transaction knocks a wall down. Each revert swaps it between undone and redone.
import { box, type Engine, Mesh, material } from 'cyclorama';

export default async function ({ world, clock, random }: Engine): Promise<void> {
  const clay = material({ color: 'firebrick', roughness: 0.9 });
  const brick = Mesh({ geometry: box(0.95, 0.45, 0.5), material: clay });
  for (let row = 0; row < 6; row++) {
    for (let column = 0; column < 6; column++) {
      world.spawn({ position: [column + (row % 2) / 2, row / 2, 0], tags: ['brick'] }, brick);
    }
  }

  clock.after(1, () => {
    let last = world.transaction(() => {
      clay.set({ color: 'dimgray' });
      for (const node of world.findTagged('brick')) {
        if (node.position[1] > 1) node.destroy();
        else node.setPosition(random.range(0, 6), 0, random.range(-2, 2)).rotateY(random.range(0, Math.PI));
      }
    });
    clock.every(1, () => {
      last = last.revert();
    });
  });
}
