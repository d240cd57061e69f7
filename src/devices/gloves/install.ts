import { field } from '../../core/fields.ts';
import type { PluginContext } from '../../core/plugin.ts';
import { immersionOf } from '../../display/immersion.ts';
import { FINGERS } from '../../display/xr/joints.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Input } from '../../input/service.ts';
import { checkOptions } from '../../picking/scope.ts';
import { BEFORE_ACTIONS } from '../local/names.ts';
import type { Devices } from '../service.ts';
import { parseCalibration, stiffFingers } from './calibration.ts';
import { DrawnHands } from './drawn-hands.ts';
import { SensedHand } from './sensed-hand.ts';
import { Hands } from './service.ts';

const SIDES = ['left', 'right'] as const;
const [sides, poses] = [field.choice(...SIDES), field.choice('open', 'closed')];
/** With the rays. */
const DRAW_ORDER = 1260;

export function installGloves(context: PluginContext<Watched>, devices: Devices): void {
  const { engine } = context;
  const hands = SIDES.map((side) => new SensedHand(side, devices, engine.get(Input)));
  const drawn = SIDES.map((side) => new DrawnHands(engine, side));
  const [left, right] = hands;
  context.provide(Hands, {
    get left() {
      return left.state;
    },
    get right() {
      return right.state;
    },
    calibrate(side, pose) {
      const hand = sides.parse(side, 'side') === 'left' ? left : right;
      const fingers = hand.calibrate(poses.parse(pose, 'pose'));
      for (const finger of fingers && hand.calibration ? stiffFingers(fingers, hand.calibration) : []) {
        const name = Object.keys(FINGERS)[finger];
        context.warn('stiff-finger', `The ${side} glove's "${name}" read the same open and closed, so it is not used.`);
      }
      return fingers !== null;
    },
    saveCalibration: () =>
      Object.fromEntries(hands.flatMap(({ side, calibration: own }) => (own ? [[side, own]] : []))),
    loadCalibration(saved) {
      checkOptions('calibration', saved, SIDES);
      const parsed = SIDES.map((side) => saved[side] && parseCalibration(saved[side], `calibration.${side}`));
      for (const [at, hand] of hands.entries()) hand.calibration = parsed[at];
    },
  });
  const stop = devices.listen((report) => {
    for (const hand of hands) hand.hear(report);
  });
  const sense = (): void => {
    for (const hand of hands) hand.update(immersionOf(engine)?.[`${hand.side}Hand`]);
  };
  const draw = (): void => {
    for (const [at, { state }] of hands.entries()) drawn[at].draw(state);
  };
  context.on('input', sense, { order: BEFORE_ACTIONS });
  context.on('late', draw, { order: DRAW_ORDER });
  context.onDispose(() => {
    stop();
    for (const hand of hands) hand.close();
    draw();
  });
}
