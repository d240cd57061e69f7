import { AnimationMixer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { drive } from '../../harness/page.ts';
import { threeStage } from '../../stages/three.ts';
import { describeHerd, frameClock, type HerdSettings, MODEL, SCALE } from '../scene.ts';

drive<HerdSettings>(async (canvas, settings) => {
  const { characters, camera } = describeHerd(settings);
  const stage = threeStage(canvas, camera);
  const { scene, animations } = await new GLTFLoader().loadAsync(MODEL);
  const mixers = characters.map(({ position, heading, clip, phase }) => {
    const fox = clone(scene);
    fox.position.set(...position);
    fox.rotateY(heading).scale.setScalar(SCALE);
    fox.matrixAutoUpdate = false;
    fox.updateMatrix();
    stage.scene.add(fox);
    const mixer = new AnimationMixer(fox);
    mixer.clipAction(animations[clip]).play().time = phase * animations[clip].duration;
    return mixer;
  });
  const secondsOf = frameClock();
  return {
    ...stage,
    draw(frame) {
      const seconds = secondsOf(frame);
      for (const mixer of mixers) mixer.update(seconds);
      stage.render();
    },
  };
});
