import { remember } from '../../files/remember.ts';
import type { OutputFile } from '../output.ts';
import { extensionFor, type Image } from './images.ts';
import { Names } from './names.ts';

/** The folder `STEM-textures/`, in which each image has one file. */
export class TextureFolder {
  readonly #stem: string;
  readonly #names = new Names();
  readonly #paths = new Map<Image, string>();

  constructor(stem: string) {
    this.#stem = stem;
  }

  pathOf(image: Image): string {
    const name = (): string => `${this.#names.take(image.name, 'image')}${extensionFor(image)}`;
    return remember(this.#paths, image, () => `${this.#stem}-textures/${name()}`);
  }

  files(): OutputFile[] {
    return [...this.#paths].map(([{ bytes }, name]) => ({ name, size: bytes.length, chunks: () => [bytes] }));
  }
}
