import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { GPUParticleSystem } from '@babylonjs/core/Particles/gpuParticleSystem.js';
import { ParticleSystem } from '@babylonjs/core/Particles/particleSystem.js';
import '@babylonjs/core/Particles/particleSystemComponent.js';
import '@babylonjs/core/Particles/webgl2ParticleSystem.js';
import { drive } from '../../harness/page.ts';
import { babylonStage } from '../../stages/babylon.ts';
import {
  CAMERA,
  COLORS,
  DOT_SIDE,
  DT,
  dotPixels,
  FLIGHT,
  LIFE,
  opacitiesOf,
  type ParticlesSettings,
  SIZES,
} from '../scene.ts';

drive<ParticlesSettings & { gpu?: boolean }>(async (canvas, { gpu, ...settings }) => {
  const { scene, ready, render, drawCalls } = babylonStage(canvas, CAMERA, []);
  const capacity = settings.count;
  const system = gpu ? new GPUParticleSystem('', { capacity }, scene) : new ParticleSystem('', capacity, scene);
  // Each frame then counts as 16 ms, or 0.96 of `updateSpeed`, whatever the wall's clock says.
  scene.useConstantAnimationDeltaTime = true;
  Object.assign(system, {
    updateSpeed: DT / 0.96,
    emitter: Vector3.Zero(),
    emitRate: settings.count / LIFE,
    minLifeTime: LIFE,
    maxLifeTime: LIFE,
    minEmitPower: FLIGHT.slowest,
    maxEmitPower: FLIGHT.fastest,
    gravity: new Vector3(0, -FLIGHT.gravity, 0),
    // Its own drag only scales the steps. A limit of 0 with damping takes speed away, as air does.
    limitVelocityDamping: Math.exp(-FLIGHT.drag * DT),
    blendMode: ParticleSystem.BLENDMODE_ADD,
    particleTexture: RawTexture.CreateRGBATexture(dotPixels(), DOT_SIDE, DOT_SIDE, scene),
  });
  system.createSphereEmitter(FLIGHT.radius, 0);
  system.addLimitVelocityGradient(0, 0);
  for (const at of [0, 1]) {
    system.addSizeGradient(at, SIZES[at]);
    system.addColorGradient(at, new Color4(...COLORS[at], opacitiesOf(settings)[at]));
  }
  system.start();
  await ready();
  return { draw: render, drawCalls, triangles: () => 2 * system.getActiveCount() };
});
