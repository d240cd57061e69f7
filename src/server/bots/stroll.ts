import type { Vec3 } from '../../core/math.ts';
import { FLAGS, Flag, HEAD, HEIGHT, LEFT, RIGHT } from '../../net/poses.ts';

/** In metres. Bots that live `SPACING` apart never walk through each other. */
export const [SPACING, EYES] = [3, 1.6];
const RADIUS = 1.1;

/** Turned by `yaw` about the vertical, and then tipped up by `pitch`. */
function aim(person: Float64Array, at: number, yaw: number, pitch: number): void {
  const [sy, cy, sp, cp] = [Math.sin(yaw / 2), Math.cos(yaw / 2), Math.sin(pitch / 2), Math.cos(pitch / 2)];
  person[at + 3] = cy * sp;
  person[at + 4] = sy * cp;
  person[at + 5] = -sy * sp;
  person[at + 6] = cy * cp;
}

/** The pose at `seconds` of someone who walks round `home`, swinging their arms and looking about. */
export function stroll(index: number, home: Vec3, seconds: number, person: Float64Array): void {
  const way = index % 2 === 0 ? 1 : -1;
  const pace = 0.5 + ((index * 0.618) % 1) * 0.4;
  const angle = way * pace * seconds + index * 2.4;
  const stride = 7 * pace * seconds + index;
  const yaw = way > 0 ? angle : angle + Math.PI;
  person[HEAD] = home[0] + RADIUS * Math.cos(angle);
  person[HEAD + 1] = home[1] + EYES + 0.01 * Math.sin(2 * stride);
  person[HEAD + 2] = home[2] - RADIUS * Math.sin(angle);
  aim(person, HEAD, yaw + 0.4 * Math.sin(0.8 * seconds + index), 0.1 * Math.sin(0.5 * seconds + index));
  for (let hand = LEFT, side = -1; hand <= RIGHT; hand += RIGHT - LEFT, side = 1) {
    const swing = side * Math.sin(stride);
    const [across, back] = [0.26 * side, -0.12 - 0.18 * swing];
    person[hand] = across * Math.cos(yaw) + back * Math.sin(yaw);
    person[hand + 1] = -0.62 + 0.04 * swing;
    person[hand + 2] = back * Math.cos(yaw) - across * Math.sin(yaw);
    aim(person, hand, yaw, 0.4 * swing - 0.7);
  }
  person[HEIGHT] = EYES;
  person[FLAGS] = Flag.Left | Flag.Right | Flag.Walking;
}
