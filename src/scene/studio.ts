/** A neutral photographer's studio, which the renderer and the bake both light by. */
export const STUDIO = {
  /** The radiance of the room itself, which is brightest along the horizon. Metal reads as metal by such gradients. */
  room: { floor: 0.2, floorEdge: 0.36, wall: 0.8, ceiling: 0.32 },
  /** The room is lighter on the side of the main lamp, by this share. */
  side: [-0.3, 0, 0.3],
  /** Soft boxes: where each is, its angular radius were it round, its height over its width, and its radiance. */
  lamps: [
    { direction: [-0.55, 0.7, 0.6], radius: 0.42, tall: 0.75, radiance: 2.4 },
    { direction: [0.9, 0.3, 0.35], radius: 0.28, tall: 3, radiance: 1.9 },
    { direction: [0.25, 0.55, -0.9], radius: 0.36, tall: 0.35, radiance: 1.9 },
  ],
} as const;
