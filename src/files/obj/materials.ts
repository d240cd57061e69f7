import { srgbToLinear } from '../color.ts';
import { Faults, quote } from '../faults.ts';
import { readImage } from '../images.ts';
import {
  clamp,
  type EncodedImage,
  type MapData,
  type MaterialData,
  type ModelData,
  type Triple,
  warn,
} from '../model-data.ts';
import { phongValues, settleAlpha, showInvisible } from '../phong/convert.ts';
import type { ReadContext } from '../reader.ts';
import { baseName, fold } from '../sources/paths.ts';
import { type MtlLibrary, type MtlMap, type MtlMaterial, mapsOf, parseMtl, parseNumbers } from './mtl.ts';
import { splitLibraries } from './statement.ts';

interface Definition {
  name: string;
  keys: MtlMaterial;
  library: MtlLibrary;
  /** The library, as the OBJ names it and as it was found. */
  reference: string;
  path: string;
}

/** Reads the libraries, and adds the materials that `names` use to the model. Returns the number of each that exists. */
export async function readMaterials(
  context: ReadContext,
  model: ModelData,
  references: Iterable<string>,
  names: Set<string>,
): Promise<Map<string, number>> {
  const definitions = new Map<string, Definition>();
  let complete = true;

  async function readLibrary(reference: string, quietly = false): Promise<void> {
    const file = await context.sideFile(reference);
    if (file.found) {
      const library = await parseMtl(file.bytes, new Faults(reference));
      for (const [name, keys] of library.materials) {
        if (!definitions.has(name)) definitions.set(name, { name, keys, library, reference, path: file.path });
      }
    } else if (splitLibraries(reference).length > 0) {
      for (const one of splitLibraries(reference)) await readLibrary(one);
    } else if (!quietly) {
      complete = false;
      warn(model, file.code, `Material library ${quote(reference)} ${file.problem}. ${file.remedy}`);
    }
  }

  for (const reference of references) if (reference) await readLibrary(reference);
  // Renaming a pair of files leaves the old name inside the OBJ.
  if (definitions.size === 0 && names.size > 0) await readLibrary(companionLibrary(context.name), true);

  const loosely = new Map([...definitions].map(([name, definition]) => [fold(name), definition]));
  const used = new Map<string, Definition>();
  for (const name of names) {
    const definition = definitions.get(name) ?? loosely.get(fold(name));
    if (definition) used.set(name, definition);
    else if (complete && !/^(default|none)$/i.test(name)) {
      warn(model, 'obj-material', `Material ${quote(name)} is in no library, so its faces have the default one.`);
    }
  }
  const textures = new Textures(context, model);
  const materials = await Promise.all([...used.values()].map((definition) => convert(definition, textures, model)));
  if (used.size === names.size) showInvisible(materials, model, 'obj-opacity', 'Check `d` and `Tr`.');
  const first = model.materials.length;
  for (const material of materials) model.materials.push(material);
  return new Map([...used.keys()].map((name, index) => [name, first + index]));
}

export function companionLibrary(objName: string): string {
  return `${baseName(objName).replace(/\.[^.]*$/, '')}.mtl`;
}

async function convert(definition: Definition, textures: Textures, model: ModelData): Promise<MaterialData> {
  const { name, keys, library, reference } = definition;

  function numbers(key: string): number[] | undefined {
    const { text, line } = keys.get(key) ?? {};
    if (text === undefined) return undefined;
    const values = parseNumbers(text.replace(/^(-halo|xyz)\s+|\s*#.*/gi, '').split(/\s+/));
    if (values && values.length !== 2) return values;
    const needed = /^k/.test(key) ? 'a colour' : 'a number';
    warn(model, 'mtl-value', `${reference}, line ${line}: ${quote(text)} is not ${needed}, so it is ignored.`);
  }
  const number = (key: string) => numbers(key)?.[0];
  const share = (key: string, fallback: number) => clamp(number(key) ?? fallback);

  /** Its brightest channel may pass 1. */
  function color(key: string): Triple | undefined {
    const values = numbers(key);
    const linear = (value: number) => (library.fromBlender || value > 1 ? value : srgbToLinear(value));
    return values && ([0, 1, 2].map((channel) => Math.max(0, linear(values[channel] ?? values[0]))) as Triple);
  }

  const written = mapsOf(keys, library);
  const maps: MaterialData['maps'] = {};
  const found = await Promise.all([...written.values()].map((map) => textures.use(map, definition.path)));
  [...written.keys()].forEach((slot, index) => {
    if (found[index]) maps[slot] = found[index];
  });

  /** A map multiplies its colour, but some exporters write black to mean that the map replaces it. */
  function tint(key: string, slot: string, fallback: number): Triple {
    const value = color(key);
    if (maps[slot] && (!value || Math.max(...value) === 0)) return [1, 1, 1];
    return value ?? [fallback, fallback, fallback];
  }

  const shininess = number('ns');
  const specular = maps.specularColorMap || keys.has('pr') ? undefined : numbers('ks');
  const converted = phongValues({
    name,
    diffuse: tint('kd', 'colorMap', 0.8),
    emissive: tint('ke', 'emissiveMap', 0),
    specular: specular && Math.max(...specular.slice(0, 3)),
    shininess,
    opacity: number('d') ?? 1 - (number('tr') ?? 0),
  });
  // Blender has a mapping of its own.
  if (library.fromBlender && shininess !== undefined) converted.roughness = 1 - Math.sqrt(clamp(shininess / 1000));
  const values: MaterialData['values'] = {
    ...converted,
    // OBJ does not say which sides are drawn, and scans and walls are often open surfaces.
    doubleSided: true,
    metallic: share('pm', maps.metallicMap ? 1 : 0),
    roughness: share('pr', maps.roughnessMap ? 1 : Number(converted.roughness)),
    clearcoat: share('pc', 0),
    clearcoatRoughness: share('pcr', 0),
    anisotropy: share('aniso', 0),
    anisotropyRotation: (number('anisor') ?? 0) * 2 * Math.PI,
    unlit: number('illum') === 0,
  };
  const ior = number('ni') ?? 1;
  if (ior > 1) values.ior = Math.min(ior, 2.333);
  const sheen = share('ps', maps.sheenColorMap ? 1 : 0);
  if (sheen > 0) Object.assign(values, { sheenColor: [sheen, sheen, sheen], sheenRoughness: 0.5 });
  for (const slot of ['normal', 'bump'] as const) {
    const strength = parseNumbers(written.get(`${slot}Map`)?.options.get('bm') ?? []);
    if (strength) values[`${slot}Scale`] = strength[0];
  }

  const colorHasAlpha = settleAlpha({ values, maps }, model);
  if (colorHasAlpha && values.opacity === 1) values.alphaMode ??= 'mask';
  return { values, maps };
}

/** Reads each image once, and makes one texture for each way that it wraps. */
class Textures {
  readonly #context: ReadContext;
  readonly #model: ModelData;
  readonly #images = new Map<string, Promise<EncodedImage | undefined>>();
  readonly #numbers = new Map<string, number>();

  constructor(context: ReadContext, model: ModelData) {
    this.#context = context;
    this.#model = model;
  }

  async use({ file, options }: MtlMap, from: string): Promise<MapData | undefined> {
    const key = `${from}\n${file}`;
    if (!this.#images.has(key)) this.#images.set(key, readImage(this.#context, this.#model, file, from));
    const image = await this.#images.get(key);
    if (!image) return undefined;
    const wrap = options.get('clamp')?.[0].toLowerCase() === 'on' ? 'clamp' : 'repeat';
    const texture =
      this.#numbers.get(wrap + key) ?? this.#model.textures.push({ ...image, wrapU: wrap, wrapV: wrap }) - 1;
    this.#numbers.set(wrap + key, texture);
    if (!options.has('o') && !options.has('s')) return { texture };
    const [u = 0, v = 0] = parseNumbers(options.get('o') ?? []) ?? [];
    const [width = 1, height = 1] = parseNumbers(options.get('s') ?? []) ?? [];
    // The options act on a v that runs upwards.
    return { texture, offset: [u, 1 - height - v], scale: [width, height] };
  }
}
