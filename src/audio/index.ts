export { SoundBus, SoundSettings, SoundSource, SoundZone } from './components.ts';
export { type AudioOptions, audio } from './plugin.ts';
export { type Playing, type PlayOptions, Sounds } from './service.ts';
export { type Sound, type SoundOptions, sound } from './sound.ts';
