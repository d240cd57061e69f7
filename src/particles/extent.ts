import { Box3, Matrix4, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Emitter, type EmitterValues, ParticleEffect, Sprite } from './components.ts';
import { coast, fall } from './flight.ts';
import { emittersOf } from './presets.ts';
import { radiusOf } from './shapes.ts';

/** The shares of a life at which a path is sampled. Most particles have faded by its end. */
const AGES = [0, 0.25, 0.5, 0.7];
const GRAVITY = new Vector3(0, -9.81, 0);

function emittersOn(node: Node): EmitterValues[] {
  const [emitter, effect] = [node.drawn(Emitter), node.drawn(ParticleEffect)];
  const parts = (effect ? emittersOf(effect) : []).filter(({ parent }) => parent === null);
  return [...(emitter && !emitter.from ? [emitter] : []), ...parts.map(({ values }) => values)];
}

function addFlight(box: Box3, values: EmitterValues, pose: Matrix4): void {
  const { drag, speed, shape, life, size } = values;
  const scale = pose.getMaxScaleOnAxis();
  const spread = shape === 'sphere' || shape === 'mesh' ? Math.PI : values.spread;
  const up = new Vector3().setFromMatrixColumn(pose, 1);
  const pull = new Vector3(...values.acceleration)
    .multiplyScalar(scale)
    .addScaledVector(GRAVITY, values.gravity)
    .addScaledVector(new Vector3(...values.wind), drag);
  for (const age of AGES) {
    const flown = speed * coast(drag, age * life);
    const middle = new Vector3()
      .setFromMatrixPosition(pose)
      .addScaledVector(up, (flown * (1 + Math.cos(spread))) / 2)
      .addScaledVector(pull, fall(drag, age * life));
    const fan = Math.abs(flown) * Math.sin(Math.min(spread, Math.PI / 2));
    const radius = (radiusOf(values, null) + fan + (size / 2) * (age > 0 ? 1 : 0)) * scale;
    box.union(new Box3(middle, middle.clone()).expandByScalar(radius));
  }
}

/** For each shown emitter, effect and sprite, a box that holds most of what it draws. It needs no plugin. */
export function extentsOfParticles(world: World): { node: Node; box: Box3 }[] {
  const nodes = new Set([
    ...world.queryDrawn(Emitter),
    ...world.queryDrawn(ParticleEffect),
    ...world.queryDrawn(Sprite),
  ]);
  return [...nodes].flatMap((node) => {
    if (!node.shown) return [];
    const [box, pose, sprite] = [new Box3(), new Matrix4().fromArray(node.drawnMatrix), node.drawn(Sprite)];
    for (const values of emittersOn(node)) addFlight(box, values, pose);
    if (sprite) {
      const height = sprite.unit === 'm' ? sprite.height * pose.getMaxScaleOnAxis() : 0;
      const middle = new Vector3(0, (0.5 - sprite.anchor[1]) * height, 0).add(
        new Vector3().setFromMatrixPosition(pose),
      );
      box.union(new Box3(middle, middle.clone()).expandByScalar(height / 2));
    }
    return Number.isFinite(box.min.length() + box.max.length()) ? [{ node, box }] : [];
  });
}
