import { clip } from 'cyclorama';

const KEYS = 24;

/** One lap of `seconds`, sampled from a function of an angle that goes once round. */
export function channel(node: string, property: string, seconds: number, valueAt: (phase: number) => number[]) {
  const shares = Array.from({ length: KEYS + 1 }, (_, key) => key / KEYS);
  return {
    node,
    property,
    times: shares.map((share) => share * seconds),
    values: shares.flatMap((share) => valueAt(share * 2 * Math.PI)),
  };
}

export function swing(node: string, axis: number, seconds: number, angleAt: (phase: number) => number) {
  return channel(node, 'rotation', seconds, (phase) => {
    const half = angleAt(phase) / 2;
    return [0, 0, 0, Math.cos(half)].with(axis, Math.sin(half));
  });
}

const STRIDE = 1.1;
/** Metres a second, at which the feet do not slide. */
export const PACE = 1.25;

export const walk = clip({
  name: 'walk',
  channels: [
    channel('hips', 'position', STRIDE, (phase) => [0, 0.925 + 0.025 * Math.cos(2 * phase), 0]),
    swing('chest', 1, STRIDE, (phase) => 0.12 * Math.sin(phase)),
    ...[0, Math.PI].flatMap((lag, i) => {
      const side = ['left', 'right'][i];
      return [
        swing(`${side} thigh`, 0, STRIDE, (phase) => 0.4 * Math.sin(phase + lag) - 0.12),
        swing(`${side} shin`, 0, STRIDE, (phase) => 0.1 + 0.85 * Math.max(0, -Math.cos(phase + lag + 0.5)) ** 1.5),
        swing(`${side} arm`, 0, STRIDE, (phase) => -0.4 * Math.sin(phase + lag)),
        swing(`${side} forearm`, 0, STRIDE, (phase) => -0.4 - 0.2 * Math.sin(phase + lag)),
      ];
    }),
  ],
});

const BOUND = 0.7;
export const RUNNING_PACE = 4.4;

export const run = clip({
  name: 'run',
  channels: [
    channel('hips', 'position', BOUND, (phase) => [0, 0.9 - 0.04 * Math.cos(2 * phase), 0]),
    swing('chest', 0, BOUND, () => 0.2),
    ...[0, Math.PI].flatMap((lag, i) => {
      const side = ['left', 'right'][i];
      return [
        swing(`${side} thigh`, 0, BOUND, (phase) => 0.75 * Math.sin(phase + lag) - 0.3),
        swing(`${side} shin`, 0, BOUND, (phase) => 0.35 + 1.4 * Math.max(0, -Math.cos(phase + lag + 0.7))),
        swing(`${side} arm`, 0, BOUND, (phase) => -0.7 * Math.sin(phase + lag)),
        swing(`${side} forearm`, 0, BOUND, () => -1.4),
      ];
    }),
  ],
});

export const idle = clip({
  name: 'idle',
  channels: [
    swing('chest', 0, 4, (phase) => 0.015 * Math.sin(phase)),
    ...['left', 'right'].map((side) => swing(`${side} forearm`, 0, 4, (phase) => -0.2 + 0.03 * Math.sin(phase))),
  ],
});

export const wave = clip({
  name: 'wave',
  channels: [
    swing('left arm', 2, 0.8, (phase) => 2.3 + 0.1 * Math.sin(phase)),
    swing('left forearm', 2, 0.8, (phase) => 0.6 + 0.45 * Math.sin(phase)),
  ],
});

export const carry = clip({
  name: 'carry',
  channels: [swing('right arm', 0, 1, () => -0.45), swing('right forearm', 0, 1, () => 0.45 - Math.PI / 2)],
});
