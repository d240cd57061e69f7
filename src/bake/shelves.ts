export interface Rectangle {
  x: number;
  y: number;
  readonly width: number;
  readonly height: number;
}

/** Places rectangles in rows, the tallest first, in whichever of a few widths wastes least. Returns the size of the whole. */
export function packShelves(rectangles: readonly Rectangle[]): [width: number, height: number] {
  const sorted = rectangles.toSorted((a, b) => b.height - a.height || b.width - a.width);
  const widest = sorted.reduce((most, { width }) => Math.max(most, width), 1);
  const side = Math.sqrt(sorted.reduce((sum, { width, height }) => sum + width * height, 0));
  const pack = (limit: number): [number, number] => {
    const shelves: { y: number; used: number }[] = [];
    let [width, height] = [1, 0];
    for (const rectangle of sorted) {
      let shelf = shelves.find(({ used }) => used + rectangle.width <= limit);
      if (!shelf) {
        shelf = { y: height, used: 0 };
        shelves.push(shelf);
        height += rectangle.height;
      }
      [rectangle.x, rectangle.y] = [shelf.used, shelf.y];
      shelf.used += rectangle.width;
      width = Math.max(width, shelf.used);
    }
    return [width, Math.max(height, 1)];
  };
  const trials = [0.8, 0.9, 1, 1.1, 1.25, 1.5].map((factor) => {
    const limit = Math.max(widest, Math.ceil(side * factor));
    const [width, height] = pack(limit);
    return { limit, area: width * height };
  });
  return pack(trials.sort((a, b) => a.area - b.area)[0].limit);
}
