import { display, displayLayout } from '../../../src/display/index.ts';
import { cycloramaCity } from '../../city/build-cyclorama.ts';
import type { CitySettings } from '../../city/scene.ts';
import { drive } from '../../harness/page.ts';
import type { CycloramaSettings } from '../../stages/cyclorama.ts';
import { EYE_SEPARATION, HEAD, WALLS } from '../room.ts';

drive<CitySettings & CycloramaSettings>(async (canvas, settings) => {
  const layout = displayLayout({
    head: HEAD,
    eyeSeparation: EYE_SEPARATION,
    stereo: 'side-by-side',
    windows: WALLS.map(({ name, ...projection }) => ({
      name,
      size: [canvas.width / WALLS.length, canvas.height],
      projection,
    })),
  });
  const city = await cycloramaCity(canvas, settings);
  await city.engine.use(display({ layout }));
  await city.ready();
  return city;
});
