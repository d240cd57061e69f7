// A farmyard through every weather, a quarter of a minute each. `cyclorama render examples/weather.ts --time 74 -o storm.png`
import { box, Camera, cylinder, type Engine, Light, Mesh, material, plane } from 'cyclorama';
import { nature, Sky, Tornado, WEATHER_PRESETS, Weather, Weathers } from 'cyclorama/nature';

export const plugins = [nature()];

export default async function (engine: Engine): Promise<void> {
  const { world, clock } = engine;
  world.spawn({}, Sky({ latitude: 40, date: '2026-05-10T15:30', ground: '#566b35' }));
  // Its own time runs fast, so that the ground dries and snow melts between one weather and the next.
  world.spawn({ name: 'weather' }, Weather({ preset: 'clear', timeScale: 20 }));
  const tornado = world.spawn({ position: [-260, 0, -700], visible: false }, Tornado({ height: 900 }));

  const weathers = engine.get(Weathers);
  clock.every(15, () => {
    const preset = WEATHER_PRESETS[Math.round(clock.time / 15) % WEATHER_PRESETS.length];
    weathers.set(preset, { fade: 8 });
    tornado.visible = preset === 'hail';
    if (preset === 'thunderstorm') clock.after(13.95, () => weathers.strike([250, 0, -1500]));
  });

  const [grass, earth, wood, plaster, tiles] = ['#566b35', '#8c7a62', '#6b4a2f', '#d8cdb8', '#9c4a32'].map((color) =>
    material({ color, roughness: 0.9 }),
  );
  world.spawn({}, Mesh({ geometry: plane(4000), material: grass, castShadow: false }));
  world.spawn({ position: [0, 0, -4] }, Mesh({ geometry: box(22, 0.1, 34), material: earth }));
  world.spawn({ position: [8, 2, -14] }, Mesh({ geometry: box(7, 4, 10), material: plaster }));
  world
    .spawn({ position: [8, 4, -14] }, Mesh({ geometry: box(4.9, 4.9, 9.9), material: plaster }))
    .rotateZ(Math.PI / 4);
  for (const side of [-1, 1]) {
    const slope = world.spawn(
      { position: [8 + 2 * side, 5.6, -14] },
      Mesh({ geometry: box(5.8, 0.2, 11), material: tiles }),
    );
    slope.rotateZ((-side * Math.PI) / 4);
  }

  // An open shed, under which the ground stays dry.
  world.spawn({ position: [-5, 3, -4] }, Mesh({ geometry: box(5.4, 0.15, 5.4), material: tiles }));
  for (const x of [-7.3, -2.7])
    for (const z of [-6.3, -1.7])
      world.spawn({ position: [x, 1.5, z] }, Mesh({ geometry: cylinder(0.1, 3), material: wood }));
  for (const x of [-5.5, 1.5, 2.7])
    world.spawn({ position: [x, 0.5, x - 2] }, Mesh({ geometry: box(1, 1, 1), material: wood }));
  world.spawn({ position: [-2.2, 2.6, -1.2] }, Light({ color: '#ffb060', intensity: 6, range: 20 }));

  world.spawn({ position: [0, 1.7, 8] }, Camera({ fov: 55 })).lookAt([0, 3, -10]);
}
