import { fromBase64 } from '@exodus/bytes/base64.js';
import type { ModelBuilder } from '../model-builder.ts';
import type { ImageSource, MapSource } from '../phong/materials.ts';
import { remember } from '../remember.ts';
import { baseName, fold, withSlashes } from '../sources/paths.ts';
import type { FbxDocument, FbxObject } from './document.ts';
import { child, textIn } from './record.ts';

/** The relative one first. */
function namesOf({ record }: FbxObject): string[] {
  return ['RelativeFilename', 'FileName', 'Filename'].map((key) => textIn(record, key)).filter(Boolean);
}

const hasContent = ({ record }: FbxObject): boolean =>
  child(record, 'Content')?.values.some((value) => typeof value !== 'number' && value.length > 0) ?? false;

/** Finds the image behind each texture. */
export class Textures {
  readonly #builder: ModelBuilder;
  /** By file name. Of the videos that share a file, only one holds it. */
  readonly #embedded = new Map<string, FbxObject>();
  readonly #contents = new Map<FbxObject, Uint8Array | undefined>();

  constructor(document: FbxDocument, builder: ModelBuilder) {
    this.#builder = builder;
    for (const video of document.all('Video').filter(hasContent))
      for (const name of namesOf(video)) this.#embedded.set(fold(withSlashes(name)), video);
  }

  /** Of a layered texture or a shader's graph, the first image that is found. */
  mapOf(source: FbxObject, secondUvs: string): MapSource | undefined {
    const reached = new Set([source]);
    for (const texture of reached) {
      const image = texture.kind === 'Texture' && this.#imageOf(texture);
      if (image) return { image, ...placementOf(texture, secondUvs) };
      for (const { object } of texture.inputs)
        if (/Texture$/.test(object.kind) && reached.size < 64) reached.add(object);
    }
  }

  #imageOf(texture: FbxObject): ImageSource | undefined {
    const videos = texture.parts('Video');
    const names = [texture, ...videos].flatMap(namesOf);
    const video =
      videos.find(hasContent) ?? names.map((name) => this.#embedded.get(fold(withSlashes(name)))).find(Boolean);
    const bytes = video && remember(this.#contents, video, () => this.#contentOf(video));
    if (bytes) return { name: baseName(withSlashes(names[0] ?? texture.name)), bytes };
    return names.length > 0 ? { name: names[0], otherNames: names.slice(1) } : undefined;
  }

  /** Long content is written in several parts, which in a text file are base 64. */
  #contentOf({ record, place }: FbxObject): Uint8Array | undefined {
    try {
      const parts = (child(record, 'Content')?.values ?? []).flatMap((value) =>
        typeof value === 'string' ? fromBase64(value.replace(/\s/g, '')) : value instanceof Uint8Array ? value : [],
      );
      const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
      let at = 0;
      for (const part of parts) {
        bytes.set(part, at);
        at += part.length;
      }
      return bytes;
    } catch {
      this.#builder.warn('texture', `${place}: its content is not base 64, so its file is looked for.`);
    }
  }
}

function placementOf({ properties }: FbxObject, secondUvs: string): Omit<MapSource, 'image'> {
  const [u, v] = properties.triple('Translation') ?? [0, 0];
  const [width, height] = properties.triple('Scaling') ?? [1, 1];
  return {
    wrapU: properties.number('WrapModeU') ? 'clamp' : 'repeat',
    wrapV: properties.number('WrapModeV') ? 'clamp' : 'repeat',
    uvSet: secondUvs && properties.text('UVSet') === secondUvs ? 1 : 0,
    offset: [u, v],
    rotation: ((properties.triple('Rotation')?.[2] ?? 0) * Math.PI) / 180,
    scale: [width || 1, height || 1],
  };
}
