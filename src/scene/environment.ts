import { defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';
import type { Texture } from './texture.ts';

/** The light from all around, the background and the exposure. The latest one that is shown applies. */
export const Environment = defineComponent('Environment', {
  /** An equirectangular panorama, best in HDR, with north in its middle. */
  image: field.asset<Texture>('texture'),
  /** Scales the light of `image`, `skybox` or the studio. */
  intensity: field.number({ default: 1, min: 0 }),
  /** Turns `image` and `skybox` about Y. */
  rotation: field.number({ unit: 'rad' }),
  /** Whether a neutral studio lights a world that has no `image` or `skybox`. */
  studio: field.boolean({ default: true }),
  /** Whether `image` is also the background. */
  showImage: field.boolean({ default: true }),
  background: field.color({ default: '#23262b' }),
  /** A flat picture that covers each view, in place of any other background. */
  backgroundImage: field.asset<Texture>('texture'),
  /** Right (+X), left, up, down, front (-Z) and back, as seen from inside. They also light a world with no `image`. */
  skybox: field.list(field.asset<Texture>('texture')),
  exposure: field.number({ default: 1, min: 0 }),
  /** The most stops by which exposure adapts to what is seen, either way. */
  autoExposure: field.number({ min: 0, max: 24 }),
  toneMapping: field.choice('neutral', 'agx', 'aces', 'none'),
});
