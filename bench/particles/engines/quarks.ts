import { AdditiveBlending, DataTexture, LinearFilter, LinearMipmapLinearFilter, MeshBasicMaterial } from 'three';
import {
  ApplyForce,
  BatchedRenderer,
  Bezier,
  ColorOverLife,
  ConstantValue,
  Gradient,
  IntervalValue,
  LimitSpeedOverLife,
  ParticleSystem,
  PiecewiseBezier,
  SizeOverLife,
  SphereEmitter,
  Vector3,
} from 'three.quarks';
import { drive } from '../../harness/page.ts';
import { threeStage } from '../../stages/three.ts';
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

const line = (from: number, to: number): PiecewiseBezier =>
  new PiecewiseBezier([[new Bezier(from, (2 * from + to) / 3, (from + 2 * to) / 3, to), 0]]);

drive<ParticlesSettings>(async (canvas, settings) => {
  const { scene, render, drawCalls, triangles } = threeStage(canvas, CAMERA);
  const map = Object.assign(new DataTexture(dotPixels(), DOT_SIDE, DOT_SIDE), {
    generateMipmaps: true,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    needsUpdate: true,
  });
  const system = new ParticleSystem({
    looping: true,
    worldSpace: true,
    startLife: new ConstantValue(LIFE),
    startSpeed: new IntervalValue(FLIGHT.slowest, FLIGHT.fastest),
    startSize: new ConstantValue(1),
    emissionOverTime: new ConstantValue(settings.count / LIFE),
    shape: new SphereEmitter({ radius: FLIGHT.radius, thickness: 0 }),
    material: new MeshBasicMaterial({ map, blending: AdditiveBlending, transparent: true, depthWrite: false }),
    behaviors: [
      new ApplyForce(new Vector3(0, -1, 0), new ConstantValue(FLIGHT.gravity)),
      // Above a limit of 0, it takes 20 times this share of the speed in a second.
      new LimitSpeedOverLife(line(0, 0), FLIGHT.drag / 20),
      new SizeOverLife(line(SIZES[0], SIZES[1])),
      new ColorOverLife(
        new Gradient(
          COLORS.map((color, at) => [new Vector3(...color), at]),
          opacitiesOf(settings).map((opacity, at) => [opacity, at]),
        ),
      ),
    ],
  });
  const batches = new BatchedRenderer();
  scene.add(batches, system.emitter);
  batches.addSystem(system);
  return {
    draw() {
      batches.update(DT);
      render();
    },
    drawCalls,
    triangles,
  };
});
