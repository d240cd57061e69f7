export { Billboard, Emitter, type EmitterOptions, ParticleEffect, Sprite } from './components.ts';
export { particles } from './plugin.ts';
export { spawnEmitters } from './presets.ts';
export { type Particle, type ParticleService, Particles } from './service.ts';
