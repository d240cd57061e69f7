import { clip, type Engine, type Node, play, stop } from 'cyclorama';
import { Character, Physics } from 'cyclorama/physics';
import { channel, swing } from '../parade/clips.ts';

const SIDES = [
  ['left', 0],
  ['right', Math.PI],
] as const;
/** Above the gait's. */
const LAYER = 1;

const crouch = clip({
  name: 'crouch',
  channels: [
    channel('hips', 'position', 1, () => [0, 0.46, -0.15]),
    swing('chest', 0, 1, () => 0.85),
    swing('head', 0, 1, () => -0.6),
    ...SIDES.flatMap(([side, lag]) => [
      swing(`${side} thigh`, 0, 1, (phase) => 0.3 * Math.sin(phase + lag) - 1.35),
      swing(`${side} shin`, 0, 1, (phase) => 2.15 - 0.15 * Math.cos(phase + lag)),
      swing(`${side} arm`, 0, 1, (phase) => -0.8 - 0.2 * Math.sin(phase + lag)),
      swing(`${side} forearm`, 0, 1, () => -1.1),
    ]),
  ],
});

const crawl = clip({
  name: 'crawl',
  channels: [
    channel('hips', 'position', 1, () => [0, 0.17, -0.3]),
    swing('hips', 0, 1, () => Math.PI / 2),
    swing('chest', 0, 1, () => -0.3),
    swing('head', 0, 1, () => -0.7),
    ...SIDES.flatMap(([side, lag]) => [
      swing(`${side} thigh`, 2, 1, (phase) => Math.cos(lag) * (0.2 + 0.18 * Math.sin(phase + lag))),
      swing(`${side} shin`, 0, 1, (phase) => 0.35 + 0.25 * Math.sin(phase + lag)),
      swing(`${side} arm`, 0, 1, (phase) => 0.4 * Math.sin(phase + lag) - 1.7),
      swing(`${side} forearm`, 0, 1, (phase) => -1.15 - 0.4 * Math.sin(phase + lag)),
    ]),
  ],
});

const sit = clip({
  name: 'sit',
  channels: [
    channel('hips', 'position', 1, () => [0, 0.14, 0]),
    swing('chest', 0, 1, () => -0.1),
    ...SIDES.flatMap(([side, lag]) => [
      swing(`${side} thigh`, 0, 1, () => -1.2),
      swing(`${side} shin`, 0, 1, () => 0.1),
      swing(`${side} arm`, 2, 1, () => 2.4 * Math.cos(lag)),
      swing(`${side} forearm`, 0, 1, () => -0.2),
    ]),
  ],
});

/** Has a figure crouch and crawl as its character does, and sit on the slide. Each clip covers a metre in one lap. */
export function actOutStances(engine: Engine, character: Node, figure: Node): void {
  const physics = engine.get(Physics);
  let shown = 'stand';
  let playback: ReturnType<typeof play> | undefined;
  engine.on('update', () => {
    if (!character.has(Character)) return;
    const { stance: own, speed, ground } = physics.character(character);
    const stance = ground?.name === 'chute' ? 'sit' : own;
    if (stance !== shown) {
      const options = { layer: LAYER, fade: 0.2 };
      if (stance === 'stand') stop(figure, options);
      playback = stance === 'stand' ? undefined : play(figure, { crouch, crawl, sit }[stance], options);
      shown = stance;
    }
    if (playback) playback.speed = speed;
  });
}
