export type { WeatherState } from '../../scene/weather.ts';
export {
  Tornado,
  type TornadoValues,
  WEATHER_PRESETS,
  Weather,
  type WeatherPreset,
  type WeatherValues,
} from './components.ts';
export type { Strike } from './lightning.ts';
export { type WeatherChange, Weathers } from './service.ts';
