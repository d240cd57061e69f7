// Random weather. It is made of smooth noise in time, so any instant can be asked for without those before it.
import { MathUtils } from 'three';
import type { Outlook } from './air.ts';
import type { WeatherValues } from './components.ts';

const { clamp, lerp, smoothstep } = MathUtils;

/** From 0 to 1, for whole numbers. */
export function chance(key: number, stream: number, index: number): number {
  let bits = Math.imul(key ^ Math.imul(stream, 0x9e3779b1), 0x85ebca6b) ^ Math.imul(index, 0x27d4eb2f);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** `age` is in the weather's seconds. */
export function randomOutlook({ climate, hour }: WeatherValues, key: number, age: number): Outlook {
  const hours = age / 3600;
  /** From -1 to 1, turning about once in `period` hours. */
  const noise = (stream: number, period: number, ahead = 0): number => {
    const at = (hours + ahead) / period + stream * 0.37;
    const knot = Math.floor(at);
    return 2 * lerp(chance(key, stream, knot), chance(key, stream, knot + 1), smoothstep(at - knot, 0, 1)) - 1;
  };
  // High within a front, and low in a ridge.
  const frontIn = (ahead: number): number =>
    0.7 * noise(1, 13, ahead) + 0.4 * noise(2, 4.1, ahead) + 1.1 * (climate.humidity - 0.72);
  const [front, coming] = [frontIn(0), frontIn(2)];
  const cloudCover = smoothstep(Math.max(front, coming), -0.6, 0.4);
  const core = smoothstep(front, 0.4, 0.9);
  const shower = 0.6 + 0.4 * noise(3, 0.6);

  const daily = Math.cos(((hour + hours - 15) * Math.PI) / 12) * (1 - 0.7 * cloudCover);
  // Air masses differ less in the tropics.
  const spread = lerp(6, 2, smoothstep(climate.temperature, 10, 26));
  const temperature = climate.temperature + spread * noise(4, 40) + (daily * climate.swing) / 2 - 3 * core;
  // By the warmth of the air that rises, before its rain has cooled the ground.
  const towering = smoothstep(temperature + 3 * core, 11, 21) * smoothstep(noise(5, 7), -0.5, 0.4) * core;
  const breeze = (0.8 + 0.5 * noise(6, 5) + 0.25 * daily) * (1 + 0.15 * noise(7, 0.3));
  const windSpeed = climate.windSpeed * (breeze + 0.8 * smoothstep(front, 0.1, 0.8) + 1.2 * towering);
  const damp = climate.humidity + 0.14 * noise(8, 17) - 0.025 * daily * climate.swing;
  return {
    windSpeed: Math.min(windSpeed, 150),
    // It backs before a front and veers behind it.
    windDirection: climate.windDirection + 0.8 * noise(9, 11) + 0.9 * (front - coming),
    gusts: 0.35 + 0.3 * core,
    humidity: clamp(lerp(damp + 0.08 * cloudCover, 0.94, smoothstep(front, 0.2, 0.55)), 0.02, 1),
    cloudCover,
    gloom: Math.max(0.35 * smoothstep(front, 0, 0.45), towering),
    temperature: clamp(temperature, -90, 60),
    precipitation: shower * core * (lerp(3, 8, smoothstep(temperature, 0, 15)) + 40 * towering),
    icy: 0.7 * smoothstep(towering * noise(10, 0.9), 0.6, 0.8) * (1 - smoothstep(temperature, 20, 24)),
    sand: smoothstep(windSpeed, 9, 16) * (1 - smoothstep(climate.humidity, 0.15, 0.35)) * (1 - core),
    lightning: 10 * smoothstep(towering, 0.3, 1),
  };
}
