import { clipsOf, play } from '../../../src/index.ts';
import { drive } from '../../harness/page.ts';
import { type CycloramaSettings, cycloramaStage } from '../../stages/cyclorama.ts';
import { describeHerd, frameClock, type HerdSettings, MODEL, SCALE } from '../scene.ts';

drive<HerdSettings & CycloramaSettings>(async (canvas, { columns, rows, ...options }) => {
  const { characters, camera } = describeHerd({ columns, rows });
  const stage = await cycloramaStage(canvas, camera, options);
  const model = await stage.engine.load(MODEL);
  for (const { position, heading, clip, phase } of characters) {
    const fox = model
      .clone()
      .setPosition(...position)
      .rotateY(heading)
      .setScale(SCALE);
    const own = clipsOf(fox)[clip];
    play(fox, own, { time: phase * own.duration });
  }
  model.destroy();
  await stage.ready();
  const secondsOf = frameClock();
  return { ...stage, draw: (frame) => stage.engine.step(secondsOf(frame)) };
});
