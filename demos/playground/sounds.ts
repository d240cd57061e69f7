import type { Engine, Node } from 'cyclorama';
import { SoundSource, Sounds, sound } from 'cyclorama/audio';
import { Driver } from 'cyclorama/cameras';
import { Body, Physics, Vehicle } from 'cyclorama/physics';

/** Metres a second in each of the car's gears. */
const GEAR = 9;

/** Whatever reports its contacts knocks: louder when faster, and deeper when heavier. */
export function soundImpacts(engine: Engine): void {
  const thuds = [1, 2, 3, 4].map((seed) => sound({ synth: 'thud', seed, frequency: 130 }));
  let count = 0;
  engine.world.events.on(Body.events.touched, ({ node, value: { point, speed } }) => {
    const mass = node?.alive && node.get(Body)?.mass;
    if (!mass || speed < 0.6) return;
    const pitch = Math.min(Math.max((8 / mass) ** 0.2, 0.5), 1.8);
    const knock = { at: point, volume: Math.min(speed / 7, 1), pitch, minDistance: 4, radius: 0.8 };
    engine.get(Sounds).play(thuds[count++ % thuds.length], knock);
  });
}

/** The engine runs while someone drives, and climbs through each gear. */
export function soundEngine(engine: Engine, car: Node): void {
  car.add(SoundSource({ sound: sound({ synth: 'engine' }), loop: true, playing: false, minDistance: 5 }));
  engine.on('update', ({ dt }) => {
    const source = car.get(SoundSource);
    const playing = car.get(Driver)?.enabled === true;
    if (!source || !(playing || source.playing)) return;
    const speed = Math.hypot(...engine.get(Physics).velocity(car));
    const throttle = Math.abs(car.get(Vehicle)?.throttle ?? 0);
    const revs = 0.8 + 0.3 * throttle + (speed < GEAR ? speed * 1.8 : GEAR * 0.8 + (speed % GEAR) * 1.2) / GEAR;
    const pitch = source.pitch + (revs - source.pitch) * Math.min(dt * 6, 1);
    car.set(SoundSource, { playing, pitch: Number(pitch.toFixed(3)), volume: 0.45 + 0.3 * throttle });
  });
}
