import type { Engine, Vec2, Vec3 } from 'cyclorama';
import { CloudLayer, Skies, Sky, Wind } from 'cyclorama/nature';
import { panel } from 'cyclorama/ui';

const START = { hour: 16.5, wind: 5, clouds: 25 };

/** The moon is full that night. */
const dateAt = (hour: number): string => new Date(Date.UTC(2026, 7, 27, 0, Math.round(hour * 60))).toISOString();
/** From the west, and stronger than on the ground. */
const aloft = (speed: number): Vec2 => [2.5 * speed, 0];

export function addWeather(engine: Engine, panelAt: Vec3): void {
  const { world } = engine;
  const skies = engine.get(Skies);
  world.spawn({ name: 'sky' }, Sky({ latitude: 46, date: dateAt(START.hour), timeScale: 0, ground: '#56643c' }));
  const wind = world.spawn({ name: 'wind' }, Wind({ speed: START.wind }));
  const clouds = world.spawn(
    { name: 'clouds' },
    CloudLayer({ cover: START.clouds / 100, height: 1700, seed: 110, wind: aloft(START.wind) }),
  );
  world.spawn(
    { name: 'cirrus' },
    CloudLayer({
      cover: 0.25,
      height: 8000,
      thickness: 300,
      density: 0.002,
      size: 5000,
      stretch: 3,
      seed: 1,
      shadows: false,
    }),
  );

  const controls = panel(world, { title: 'Weather', width: 240, dock: 'bottom-left', position: panelAt });
  controls.slider({ label: 'Hour', value: START.hour, max: 24, step: 0.1 }, (hour) => skies.setDate(dateAt(hour)));
  controls.slider({ label: 'Wind', value: START.wind, max: 20, step: 0.5, unit: 'm/s' }, (speed) => {
    wind.set(Wind, { speed });
    skies.setWind(clouds, aloft(speed));
  });
  controls.slider({ label: 'Clouds', value: START.clouds, max: 100, step: 5, unit: '%' }, (cover) =>
    clouds.set(CloudLayer, { cover: cover / 100 }),
  );
}
