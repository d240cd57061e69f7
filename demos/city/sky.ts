import { Environment, type Vec3, type World } from 'cyclorama';
import { blend, noise, paint } from './making.ts';

export const TO_SUN: Vec3 = [0.62, 0.9, 0.5];

const ZENITH: Vec3 = [116, 160, 216];
const HORIZON: Vec3 = [214, 226, 236];
const CLOUD: Vec3 = [252, 250, 246];
const GROUND: Vec3 = [160, 152, 138];

/** A panorama, which is the background, fills the shadows with light, and shows in the windows. */
export function raiseSky(world: World): void {
  const image = paint(1024, 512, (across, up) => {
    const height = Math.sin((up - 0.5) * Math.PI);
    if (height < 0) return blend(HORIZON, GROUND, -height * 4 - 0.2);
    // Clouds lie on a ceiling, so they crowd towards the horizon.
    const reach = (1.6 * Math.sqrt(1 - height ** 2)) / (height + 0.15);
    const [x, y] = [20 + reach * Math.cos(across * 2 * Math.PI), 20 + reach * Math.sin(across * 2 * Math.PI)];
    const cover = noise(x, y) * 0.55 + noise(x * 2.3, y * 2.3) * 0.3 + noise(x * 6, y * 6) * 0.15;
    return blend(blend(HORIZON, ZENITH, height ** 0.55), CLOUD, (cover - 0.47) * 4 * Math.min(1, height * 7));
  });
  world.spawn({ name: 'sky' }, Environment({ image }));
}
