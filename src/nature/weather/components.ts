import { type ComponentType, defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';

export const WEATHER_PRESETS = [
  'clear',
  'overcast',
  'fog',
  'rain',
  'thunderstorm',
  'hail',
  'snow',
  'sandstorm',
] as const;

/** The weather of its node's sector. The latest one that is shown applies. */
export const Weather = defineComponent('Weather', {
  preset: field.choice(...WEATHER_PRESETS, 'random'),
  /** Each of these that is not null replaces the preset's. */
  windSpeed: field.optional(field.number({ min: 0, max: 150, unit: 'm/s' })),
  windDirection: field.optional(field.number({ unit: 'rad' })),
  humidity: field.optional(field.number({ min: 0, max: 1 })),
  cloudCover: field.optional(field.number({ min: 0, max: 1 })),
  temperature: field.optional(field.number({ min: -90, max: 60, unit: '°C' })),
  precipitation: field.optional(field.number({ min: 0, max: 300, unit: 'mm/h' })),
  /** The weather's seconds for each of the clock's. */
  timeScale: field.number({ default: 1, min: 0, max: 1e4 }),
  seed: field.number({ integer: true }),
});

export const WEATHER_COMPONENTS: readonly ComponentType[] = [Weather];
