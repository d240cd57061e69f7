import { type ComponentType, type ComponentValues, defineComponent } from '../../core/component.ts';
import { type Field, field } from '../../core/fields.ts';
import { narrowed, share } from '../fields.ts';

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

export type WeatherPreset = (typeof WEATHER_PRESETS)[number];

/** How many strikes that were asked for are remembered. */
export const MOST_STRIKES = 16;
export const WEST = 1.5 * Math.PI;

const speed = (initial = 0): Field<number> => field.number({ default: initial, min: 0, max: 150, unit: 'm/s' });
const warmth = (initial = 0): Field<number> => field.number({ default: initial, min: -90, max: 60, unit: '°C' });
const angle = (initial = 0): Field<number> => field.number({ default: initial, unit: 'rad' });
const falling = field.number({ min: 0, max: 300, unit: 'mm/h' });
const strikeRate = field.number({ min: 0, max: 60, unit: '1/min' });
const visibility = field.number({ default: 60000, min: 5, max: 1e6, unit: 'm' });
const seconds = field.number({ min: 0, max: 1e15, unit: 's' });

/** Each of these that is not null replaces the preset's. */
export const OVERRIDES = {
  windSpeed: field.optional(speed()),
  /** Where it blows from, clockwise from north. */
  windDirection: field.optional(angle()),
  gusts: field.optional(share(0)),
  humidity: field.optional(share(0)),
  cloudCover: field.optional(share(0)),
  temperature: field.optional(warmth()),
  /** Of water. It falls as snow at 0 °C and below. */
  precipitation: field.optional(falling),
  lightning: field.optional(strikeRate),
  visibility: field.optional(visibility),
};

/** The weather of its node's sector. The latest one that is shown applies. */
export const Weather = defineComponent('Weather', {
  preset: field.choice(...WEATHER_PRESETS, 'random'),
  ...OVERRIDES,
  /** The means that random weather varies about. Presets take only its `windDirection`. */
  climate: field.record({
    temperature: warmth(14),
    /** Between a clear day's dawn and its afternoon. */
    swing: field.number({ default: 9, min: 0, max: 40, unit: '°C' }),
    humidity: share(0.7),
    windSpeed: speed(5),
    windDirection: angle(WEST),
  }),
  /** The time of day, for random weather, at which the `Weather` began. */
  hour: field.number({ default: 10, min: 0, max: 24 }),
  /** The Y of the lowland, on which fog lies and above which clouds' heights count. */
  groundLevel: field.number({ min: -1e4, max: 1e4, unit: 'm' }),
  /** Of the lowest clouds in fair weather, above that. A storm's are lower. */
  cloudHeight: field.number({ default: 1400, min: 100, max: 6000, unit: 'm' }),
  /** The weather's seconds for each of the clock's. */
  timeScale: field.number({ default: 1, min: 0, max: 1e4 }),
  seed: field.number({ integer: true }),
  /** Of its wind, rain and thunder. */
  volume: field.number({ default: 1, min: 0, max: 10 }),
  /** When, on the clock, it began, or was `from`. */
  since: field.instant(),
  /** The clock's seconds in which it leaves `from`. */
  fade: field.number({ min: 0, max: 1e6, unit: 's' }),
  /** The state that it starts from, which `Weathers.set` writes. With none, it has always been as it is. */
  from: field.optional(
    field.record({
      ...{ windSpeed: speed(), windDirection: angle(), gusts: share(0), humidity: share(0), temperature: warmth() },
      ...{ cloudCover: share(0), gloom: share(0), rain: falling, hail: falling, snow: falling, sand: share(0) },
      ...{ lightning: strikeRate, visibility, wetness: share(0), puddles: share(0), snowCover: share(0) },
      seaWind: field.vec2(),
      drift: field.vec2(),
      /** The weather's own seconds so far, and the clock's. */
      age: seconds,
      elapsed: seconds,
    }),
  ),
  /** The latest that `Weathers.strike` has added to its own. */
  strikes: narrowed(
    field.list(field.record({ point: field.vec3(), time: field.instant() })),
    `at most ${MOST_STRIKES} strikes`,
    ({ length }) => length <= MOST_STRIKES,
  ),
});

/** A whirlwind that stands on its node, upright whatever the node's turn and scale. Move the node to move it. */
export const Tornado = defineComponent('Tornado', {
  /** Of its core at the ground, where its wind is fastest. */
  radius: field.number({ default: 20, min: 0.1, max: 2000, unit: 'm' }),
  height: field.number({ default: 600, min: 1, max: 5000, unit: 'm' }),
  windSpeed: speed(90),
  /** Of the dust that it raises. */
  color: field.color({ default: '#8a7b68' }),
});

export type WeatherValues = ComponentValues<typeof Weather>;
export type TornadoValues = ComponentValues<typeof Tornado>;

export const WEATHER_COMPONENTS: readonly ComponentType[] = [Weather, Tornado];
