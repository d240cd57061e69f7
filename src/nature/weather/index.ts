export { WEATHER_PRESETS, Weather } from './components.ts';
