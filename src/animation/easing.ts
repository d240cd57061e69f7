const backIn = (t: number): number => t * t * (2.70158 * t - 1.70158);

function bounceOut(t: number): number {
  const [middle, floor] = t < 4 / 11 ? [0, 0] : t < 8 / 11 ? [6, 3 / 4] : t < 10 / 11 ? [9, 15 / 16] : [10.5, 63 / 64];
  return (121 / 16) * (t - middle / 11) ** 2 + floor;
}

/** Each takes the share of a tween's time that has passed to the share of its way. */
export const EASINGS = {
  smooth: (t: number): number => t * t * (3 - 2 * t),
  linear: (t: number): number => t,
  in: (t: number): number => t ** 3,
  out: (t: number): number => 1 - (1 - t) ** 3,
  /** Goes a tenth too far, and comes back. */
  overshoot: (t: number): number => 1 - backIn(1 - t),
  bounce: bounceOut,
};

export type Easing = keyof typeof EASINGS;
