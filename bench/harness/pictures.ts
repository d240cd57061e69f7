import { writeFile } from 'node:fs/promises';
import { decode } from 'fast-png';
import type { BenchPage } from './browser.ts';
import type { Picture } from './likeness.ts';

/** Draws a frame, saves it as `pathStem-FRAME.png`, and checks its size. */
export async function takePicture(
  { page }: BenchPage,
  frame: number,
  { width, height }: Pick<Picture, 'width' | 'height'>,
  pathStem: string,
): Promise<Picture> {
  const url = await page.evaluate((frame) => driver.picture(frame), frame);
  const png = Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
  await writeFile(`${pathStem}-${frame}.png`, png);
  const picture = decode(png);
  if (picture.width !== width || picture.height !== height) {
    throw new Error(`it drew ${picture.width}x${picture.height} pixels, not ${width}x${height}`);
  }
  return picture;
}
