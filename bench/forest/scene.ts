// The `forest` scene. Both engines take their trees and their ground from this one world.
import type { Node, World } from '../../src/index.ts';
import { heightAt, Terrain, Vegetation } from '../../src/nature/index.ts';
import type { Aim } from '../stages/setting.ts';
import { type ForestSettings, SPACING, SQUARES, SWAY } from './settings.ts';

export const GROUND = '#8a5a3c';
const ALTITUDE = 45;

export function plantForest(world: World, { viewDistance }: ForestSettings): { land: Node; wood: Node } {
  const land = world.spawn(
    {},
    Terrain({
      noise: { seed: 1, ridges: 0.2 },
      height: 120,
      endless: true,
      viewDistance,
      layers: [{ kind: 'dirt', color: GROUND }],
    }),
  );
  const wood = world.spawn(
    { parent: land },
    Vegetation({
      species: [{ kind: 'broadleaf' }, { kind: 'conifer' }],
      size: [SQUARES[0] * SPACING, SQUARES[1] * SPACING],
      spacing: SPACING,
      slopes: [0, Math.PI],
      viewDistance,
    }),
  );
  return { land, wood };
}

/** So many metres into a flight north, which weaves a little. */
export function flight(land: Node, metres: number): Aim {
  const [x, z] = [SWAY * Math.sin(metres / 900), 10_000 - metres];
  const y = (heightAt(land, x, z) ?? 0) + ALTITUDE;
  return { eye: [x, y, z], target: [x + (SWAY / 9) * Math.cos(metres / 900), y - 20, z - 100] };
}
