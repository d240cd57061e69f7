// A viewport and a scissor for each view, as three's example of several views has it, with its own off-axis helper.
import { PerspectiveCamera, Vector3 } from 'three';
import { frameCorners } from 'three/addons/utils/CameraUtils.js';
import { threeCity } from '../../city/build-three.ts';
import { type CitySettings, walk } from '../../city/scene.ts';
import { drive } from '../../harness/page.ts';
import type { Vec3 } from '../../stages/setting.ts';
import { EYE_SEPARATION, HEAD, VIEWS, WALLS } from '../room.ts';

drive<CitySettings>(async (canvas, settings) => {
  const { scene, renderer, camera: head, aim, drawCalls, triangles } = threeCity(canvas, settings);
  const [width, height] = [canvas.width / VIEWS, canvas.height];
  const camera = new PerspectiveCamera(90, 1, head.near, head.far);
  const inWorld = (point: Vec3) => head.localToWorld(new Vector3(...point).sub(new Vector3(...HEAD)));
  // Nothing moves, so no view needs to walk the scene for its matrices.
  scene.updateMatrixWorld();
  scene.matrixWorldAutoUpdate = false;
  renderer.info.autoReset = false;
  renderer.setScissorTest(true);
  return {
    drawCalls,
    triangles,
    draw(frame) {
      aim(walk(settings, frame));
      renderer.info.reset();
      for (const [index, { lowerLeft, lowerRight, upperLeft }] of WALLS.entries()) {
        for (const side of [0, 1]) {
          camera.position.copy(inWorld([HEAD[0] + (side - 0.5) * EYE_SEPARATION, HEAD[1], HEAD[2]]));
          frameCorners(camera, inWorld(lowerLeft), inWorld(lowerRight), inWorld(upperLeft));
          renderer.setViewport((2 * index + side) * width, 0, width, height);
          renderer.setScissor((2 * index + side) * width, 0, width, height);
          renderer.render(scene, camera);
        }
      }
    },
  };
});
