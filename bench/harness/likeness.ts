/** Rows from the top; each pixel starts with 8-bit red, green and blue. */
export interface Picture {
  width: number;
  height: number;
  channels: number;
  data: Uint8Array | Uint8ClampedArray | Uint16Array;
}

/** Two opponent colour values a pixel. Engines light and tone-map differently, but agree on which hue is where. */
export function chroma({ width, height, channels, data }: Picture): Float64Array {
  const values = new Float64Array(width * height * 2);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [red, green, blue] = data.subarray(pixel * channels, pixel * channels + 3);
    values[pixel * 2] = red - green;
    values[pixel * 2 + 1] = (red + green) / 2 - blue;
  }
  return values;
}

/** At half the size, which takes out where in a pixel each backend puts its samples. */
export function halved({ width, height, channels, data }: Picture): Picture {
  const half = { width: width >> 1, height: height >> 1, channels };
  const means = new Uint8Array(half.width * half.height * channels).map((_, index) => {
    const pixel = Math.floor(index / channels);
    const at = (Math.floor(pixel / half.width) * 2 * width + (pixel % half.width) * 2) * channels + (index % channels);
    return (data[at] + data[at + channels] + data[at + width * channels] + data[at + (width + 1) * channels]) / 4;
  });
  return { ...half, data: means };
}

/** The cosine between two signals: 1 if one is a multiple of the other, near 0 if they are unrelated or one is blank. */
export function likeness(a: Float64Array, b: Float64Array): number {
  const dot = (x: Float64Array, y: Float64Array) => x.reduce((sum, value, index) => sum + value * y[index], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

export function difference(a: Float64Array, b: Float64Array): Float64Array {
  return a.map((value, index) => value - b[index]);
}

/** The share of the reference's well-covered pixels that are black in the picture. It shows a missing distance. */
export function holes(picture: Picture, reference: Picture): number {
  const brightest = ({ channels, data }: Picture, pixel: number) =>
    Math.max(...data.subarray(pixel * channels, pixel * channels + 3));
  let [covered, missing] = [0, 0];
  for (let pixel = 0; pixel < reference.width * reference.height; pixel++) {
    if (brightest(reference, pixel) < 100) continue;
    covered++;
    if (brightest(picture, pixel) < 8) missing++;
  }
  return missing / covered;
}

/** Of 255, in any channel. */
const VISIBLE_DIFFERENCE = 16;

/** The share of pixels that visibly differ between two pictures of one size. */
export function shareDiffering(a: Picture, b: Picture): number {
  let differing = 0;
  for (let pixel = 0; pixel < a.width * a.height; pixel++) {
    const gap = (channel: number) =>
      Math.abs(a.data[pixel * a.channels + channel] - b.data[pixel * b.channels + channel]);
    if (Math.max(gap(0), gap(1), gap(2)) > VISIBLE_DIFFERENCE) differing++;
  }
  return differing / (a.width * a.height);
}
