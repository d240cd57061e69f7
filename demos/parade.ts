// Two thousand skinned figures, each at its own point of its stride. Some wave, and some carry a flag in one hand.
import {
  box,
  Camera,
  cylinder,
  type Engine,
  Environment,
  Light,
  Mesh,
  material,
  type Node,
  plane,
  play,
  stop,
} from 'cyclorama';
import { carry, PACE, walk, wave } from './parade/clips.ts';
import { bodyIn, spawnFigure } from './parade/figure.ts';

const [FILES, RANKS, COMPANIES] = [10, 10, 20];
const [ROOM, COMPANY_LENGTH] = [1.3, 18];
const ROUTE = COMPANIES * COMPANY_LENGTH;
const COLORS = ['#d1402f', '#2f6fd1', '#f0b429', '#2f9e68', '#f2efe9', '#8a4fc9'];

export default async function (engine: Engine): Promise<void> {
  const { world, random, clock } = engine;
  const slab = (width: number, height: number, color: string) =>
    Mesh({ geometry: box(width, height, 2 * ROUTE), material: material({ color, roughness: 1 }) });
  world.spawn(
    { name: 'lawn', position: [0, -0.1, 0] },
    Mesh({ geometry: plane(4000), material: material({ color: '#6f8f4e', roughness: 1 }) }),
  );
  world.spawn({ name: 'road', position: [0, -0.1, 0] }, slab(17, 0.2, '#b3aca0'));
  for (const x of [-8.6, 8.6]) world.spawn({ name: 'kerb', position: [x, 0, 0] }, slab(0.3, 0.2, '#d9d4c8'));
  world.spawn({}, Environment({ background: '#b9d4ee' }));
  world
    .spawn({ position: [-3, 5, 4] }, Light({ type: 'directional', intensity: 2.6, color: '#fff3e0', shadows: true }))
    .lookAt([0, 0, 0]);
  world.spawn({ position: [9.5, 4.2, 9] }, Camera({ fov: 45, far: 3000 })).lookAt([0, 0.6, -8]);

  const pole = Mesh({ geometry: cylinder(0.014, 2.2, { segments: 6 }), material: material({ color: '#5b4630' }) });
  const cloth = box(0.01, 0.55, 0.85);
  const liveries = COLORS.map((color) => material({ color, roughness: 0.8 })).map((coat) => ({
    coat,
    body: bodyIn(coat.values.color),
  }));
  const [companies, marchers]: Node[][] = [[], []];
  for (let company = 0; company < COMPANIES; company++) {
    const parent = world.spawn({ name: `company ${company + 1}` });
    const { coat, body } = liveries[company % liveries.length];
    companies.push(parent);
    for (let place = 0; place < FILES * RANKS; place++) {
      const [x, z] = [(place % FILES) - (FILES - 1) / 2, -Math.floor(place / FILES)];
      const figure = spawnFigure(
        world,
        parent,
        [(x + random.range(-0.15, 0.15)) * ROOM, 0, (z + random.range(-0.2, 0.2)) * ROOM],
        body,
      );
      figure.setScale(random.range(0.92, 1.06));
      play(figure, walk, { time: random.range(0, walk.duration) });
      marchers.push(figure);
      if (place >= FILES || place % 3 > 0) continue;
      play(figure, carry, { layer: 2 });
      const flag = world
        .spawn({ name: 'flag', parent: figure.find('right hand'), position: [0, 0, 0.6] }, pole)
        .rotateX(Math.PI / 2);
      world.spawn({ parent: flag, position: [0, 0.8, -0.43] }, Mesh({ geometry: cloth, material: coat }));
    }
  }

  const greet = (): void => {
    const figure = marchers[Math.floor(random.range(0, marchers.length))];
    play(figure, wave, { layer: 1, fade: 0.4 });
    clock.after(random.range(3, 6), () => stop(figure, { layer: 1, fade: 0.5 }));
  };
  for (let i = 0; i < 200; i++) greet();
  clock.every(0.02, greet);
  engine.on('update', ({ time }) => {
    for (const [i, company] of companies.entries())
      company.setPosition(0, 0, ((time * PACE + i * COMPANY_LENGTH) % ROUTE) - ROUTE + 3 * COMPANY_LENGTH);
  });
}
