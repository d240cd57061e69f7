import type { Vec3 } from 'cyclorama';
import { type Finish, finish, type Mason, shaded } from './mason.ts';
import { lerp, noise } from './noise.ts';

export const ROCK = finish('rock', '#857e70');

export function boulder(mason: Mason, [x, y, z]: Vec3, radius: number, look: Finish, rough = 0.7): void {
  const pointAt = (u: number, v: number): Vec3 => {
    const [ring, up] = [Math.sin(Math.PI * v), -Math.cos(Math.PI * v)];
    const [east, south] = [ring * Math.sin(2 * Math.PI * u), ring * Math.cos(2 * Math.PI * u)];
    const lumps = noise(x + 1.4 * east + up, z + 1.4 * south) + 0.5 * noise(z + 3.3 * east, x + 3.3 * up + 2 * south);
    const reach = radius * (1 + rough * lumps);
    return [x + reach * east, y + 0.7 * reach * up, z + reach * south];
  };
  const sides = radius < 0.2 ? 5 : radius < 0.6 ? 14 : 26;
  mason.sheet(sides, Math.ceil(0.6 * sides), pointAt, look, {
    vary: (_, v) => shaded(look, lerp(radius < 0.2 ? 0.9 : 0.2, 1.15, v)),
  });
}
