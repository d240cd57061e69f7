// Runs in the page: the displays' kit, with land under a cloudy sky.
import * as nature from 'cyclorama/nature';
import { open } from '../display/draw/kit.ts';

export { wear } from '../display/draw/kit.ts';

/** The ground is 20 m below the origin. */
export async function outdoors(size, options = {}) {
  const s = await open(size, { features: { shadowSize: 512, cloudSteps: 8 }, ...options });
  await s.engine.use(nature.nature());
  const noise = { seed: 2, wavelength: 500, spacing: 8 };
  const land = s.world.spawn({}, nature.Terrain({ noise, endless: true, viewDistance: 1500 }));
  land.setPosition(0, -20 - nature.heightAt(land, 0, 0), 0);
  const sky = s.world.spawn({}, nature.Sky({ date: '2026-06-21T15:00', timeScale: 0 }));
  s.world.spawn({ parent: sky }, nature.CloudLayer({ cover: 0.2 }));
  s.camera.set(s.Camera, { near: 0.2, far: 3000, fov: 90 });
  return { ...s, ...nature, land, sky };
}
