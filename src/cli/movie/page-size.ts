/** Captions, labels and lines have their sizes in the pixels of a page with this shorter side. */
const USUAL_SIDE = 720;
/** The most that the renderer's `resolutionScale` takes. */
const MOST_SCALE = 4;

/** A large movie is drawn on a page of the usual size, more finely, since it is watched on the same screens as a small one. */
export function pageFor(width: number, height: number): { size: [number, number]; scale: number } {
  const shorter = Math.min(width, height);
  // A page has whole pixels, so not every scale gives both sides exactly.
  for (let side = Math.max(USUAL_SIDE, Math.ceil(shorter / MOST_SCALE)); side < shorter; side++) {
    const scale = shorter / side;
    const size: [number, number] = [Math.round(width / scale), Math.round(height / scale)];
    if (Math.abs(size[0] * scale - width) < 0.4 && Math.abs(size[1] * scale - height) < 0.4) return { size, scale };
  }
  return { size: [width, height], scale: 1 };
}
