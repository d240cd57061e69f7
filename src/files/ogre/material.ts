// What one of OGRE's materials looks like, as far as fixed functions and its own shader generator go.
import type { MaterialData, Triple, Wrap } from '../model-data.ts';
import { clamp } from '../model-data.ts';
import type { MapSource, MaterialSource } from '../phong/materials.ts';
import { flagIn, linearColor, numberIn } from './document.ts';
import type { Block } from './script.ts';

/** Starts the names of the variables in which this engine's writer keeps what a pass cannot say. */
export const OWN_VARIABLE = '$cyclorama_';

export interface MaterialContext {
  /** The path of the script. */
  from: string;
  isLinear: boolean;
  /** Is told of each thing that is not shown as OGRE would show it. */
  note(problem: string): void;
}

const WHITE: Triple = [1, 1, 1];
const WRAPS: ReadonlyMap<string | undefined, Wrap> = new Map([
  ['clamp', 'clamp'],
  ['border', 'clamp'],
  ['mirror', 'mirror'],
]);
/** Only a shader knows what a unit is for, so names decide. */
const NAMED_MAPS: [slot: string, words: RegExp][] = [
  ['normalMap', /normal_?map|(^|[^a-z])(normals?|nrm|nm|bump)([^a-z]|$)/i],
  ['specularColorMap', /specular_?map|(^|[^a-z])(specular|spec)([^a-z]|$)/i],
];

const childrenOf = (block: Block | undefined, kind: string): Block[] =>
  block?.children.filter((child) => child.kind === kind) ?? [];

/** The values of the last property with one of these names. */
const wordsAt = (block: Block | undefined, ...keys: string[]): string[] | undefined =>
  block?.properties.findLast(([key]) => keys.includes(key))?.slice(1);

const numbersIn = (words: readonly string[] = []): number[] => words.map(numberIn).filter(Number.isFinite);
const hasShader = (pass: Block): boolean => pass.children.some(({ kind }) => kind.endsWith('_program_ref'));

/** The first for the default scheme and the finest level, but one with no shaders if there is one. */
function techniqueOf(material: Block): Block | undefined {
  const all = childrenOf(material, 'technique');
  const usual = all.filter(
    (each) => (wordsAt(each, 'scheme')?.[0] ?? 'Default') === 'Default' && !numbersIn(wordsAt(each, 'lod_index'))[0],
  );
  return usual.find((each) => !childrenOf(each, 'pass').some(hasShader)) ?? usual.at(0) ?? all.at(0);
}

/** OGRE scales about the middle of the image, scrolls, and turns about the middle, all with v downwards. */
function placementOf(unit: Block): Pick<MapSource, 'offset' | 'rotation' | 'scale'> {
  const [wide = 1, high = 1] = numbersIn(wordsAt(unit, 'scale'));
  const [right = 0, down = 0] = numbersIn(wordsAt(unit, 'scroll'));
  const angle = ((numbersIn(wordsAt(unit, 'rotate'))[0] ?? 0) * Math.PI) / 180;
  const scale: [number, number] = [1 / (wide || 1), 1 / (high || 1)];
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  // Where the bottom left corner of the mesh's coordinates lands, from the middle.
  const [u, v] = [right - scale[0] / 2, down + scale[1] / 2];
  return { scale, rotation: 0 - angle, offset: [0.5 + cosine * u - sine * v, 0.5 - sine * u - cosine * v] };
}

function imageOf(unit: Block, material: Block): string | undefined {
  const alias = wordsAt(unit, 'texture_alias')?.[0] ?? unit.name;
  const aliased = material.properties.findLast(([key, name]) => key === 'set_texture_alias' && name === alias)?.[2];
  const words = wordsAt(unit, 'texture');
  const frames = wordsAt(unit, 'anim_texture');
  // Older exporters leave a name with spaces unquoted.
  const end = words?.findIndex((word) => /\.\w{2,4}$/.test(word)) ?? 0;
  const isCounted = frames?.length === 3 && Number.isFinite(numberIn(frames[1]));
  const frame = isCounted ? frames[0].replace(/(?=\.[^.]*$)/, '_0') : frames?.[0];
  return aliased ?? words?.slice(0, Math.max(end, 0) + 1).join(' ') ?? frame;
}

function mapsOf(material: Block, passes: readonly Block[], { from, note }: MaterialContext): MaterialSource['maps'] {
  const maps: MaterialSource['maps'] = {};
  for (const unit of passes.flatMap((pass) => childrenOf(pass, 'texture_unit'))) {
    const name = imageOf(unit, material);
    const isEnvironment =
      flagIn(wordsAt(unit, 'env_map')?.[0] ?? 'off') !== false || wordsAt(unit, 'texture')?.includes('cubic');
    if (!name || isEnvironment) continue;
    const [modeU, modeV = modeU] = wordsAt(unit, 'tex_address_mode') ?? [];
    const uvSet = numbersIn(wordsAt(unit, 'tex_coord_set'))[0] ? 1 : 0;
    const isNamed = (words: RegExp): boolean =>
      [unit.name, ...(wordsAt(unit, 'texture_alias') ?? []), maps.colorMap ? name : ''].some((each) =>
        words.test(each),
      );
    const slot = childrenOf(unit, 'rtshader_system').some((each) => wordsAt(each, 'normal_map'))
      ? 'normalMap'
      : wordsAt(unit, 'colour_op', 'colour_op_ex')?.[0] === 'add'
        ? 'emissiveMap'
        : (NAMED_MAPS.find(([, words]) => isNamed(words))?.[0] ??
          (unit.name === 'occlusion' || (maps.colorMap && uvSet === 1) ? 'occlusionMap' : 'colorMap'));
    const filtering = wordsAt(unit, 'filtering');
    const filter = filtering?.[0] === 'none' || filtering?.[1] === 'point' ? 'nearest' : undefined;
    const wrapping = { wrapU: WRAPS.get(modeU), wrapV: WRAPS.get(modeV) };
    if (maps[slot] && maps[slot].image.name !== name) note('only the first of its layered textures is used');
    maps[slot] ??= { image: { name, from }, uvSet, filter, ...wrapping, ...placementOf(unit) };
  }
  return maps;
}

/** The colour and alpha that texture units give by hand. */
function manualOf(pass: Block | undefined): { color?: number[]; alpha?: number } {
  const given = (key: string): number[] | undefined =>
    childrenOf(pass, 'texture_unit')
      .map((unit) => wordsAt(unit, key) ?? [])
      .filter((words) => words.includes('src_manual') && /^(source[12]|modulate)$/.test(words[0]))
      .map(numbersIn)
      .at(-1);
  return { color: given('colour_op_ex'), alpha: given('alpha_op_ex')?.[0] };
}

function alphaOf(pass: Block | undefined, opacity: number, note: MaterialContext['note']): MaterialData['values'] {
  const blend = (wordsAt(pass, 'scene_blend', 'separate_scene_blend') ?? ['replace']).slice(0, 2).join(' ');
  const [test = '', threshold = '0'] = wordsAt(pass, 'alpha_rejection') ?? [];
  const cutoff = test.startsWith('greater') ? clamp((numberIn(threshold) || 0) / 255) : undefined;
  const isSolid = /^(replace|one zero)/.test(blend);
  if (cutoff !== undefined && (isSolid || cutoff >= 0.5)) return { alphaMode: 'mask', alphaCutoff: cutoff, opacity };
  if (isSolid) return { alphaMode: 'opaque', opacity: 1 };
  if (/^(alpha_blend|(src_alpha|one) one_minus_src_alpha)/.test(blend)) return { alphaMode: 'blend', opacity };
  note(`its blending (${blend}) is shown as half transparent`);
  return { alphaMode: 'blend', opacity: opacity / 2 };
}

/** `material` has its bases and variables worked in. */
export function convertMaterial(material: Block, context: MaterialContext): MaterialSource {
  const passes = childrenOf(techniqueOf(material), 'pass');
  // Where passes share the work, the first may give only the ambient light.
  const [first] = passes as (Block | undefined)[];
  const pass = passes.find((each) => wordsAt(each, 'iteration')?.[0] !== undefined) ?? first;
  if (passes.some(hasShader)) context.note('its shaders are not run');
  const colorOf = (numbers: number[] | undefined): Triple | undefined =>
    numbers && numbers.length >= 3 ? linearColor(numbers, context.isLinear) : undefined;
  const [diffuse, specular] = ['diffuse', 'specular'].map((key) => numbersIn(wordsAt(pass, key)));
  const manual = manualOf(pass);
  const replaces = wordsAt(childrenOf(pass, 'texture_unit')[0], 'colour_op')?.[0] === 'replace';
  const unlit = replaces || flagIn(wordsAt(pass, 'lighting')?.[0]) === false;
  const color = colorOf(manual.color) ?? (unlit ? WHITE : (colorOf(diffuse) ?? WHITE));
  const maps = mapsOf(material, passes, context);
  const values: MaterialData['values'] = {
    ...alphaOf(first, clamp(manual.alpha ?? diffuse[3] ?? 1), context.note),
    unlit,
    doubleSided: (wordsAt(first, 'cull_hardware')?.[0] ?? 'clockwise') !== 'clockwise',
  };
  const stages = childrenOf(pass, 'rtshader_system').flatMap(({ properties }) => properties);
  const stage = (name: string) => stages.findLast(([key, kind]) => key === 'lighting_stage' && kind === name)?.slice(2);
  // These maps are placed as the colour's is.
  const mapNamed = (name: string | undefined): MapSource | undefined =>
    name ? { ...maps.colorMap, image: { name, from: context.from } } : undefined;
  maps.normalMap ??= mapNamed(stage('normal_map')?.[0]);
  const physical = stage('metal_roughness');
  if (physical) {
    Object.assign(values, { roughness: clamp(specular[0] ?? 0), metallic: clamp(specular[1] ?? 0), specular: 1 });
    maps.roughnessMap = maps.metallicMap = mapNamed(physical[1]);
  }
  const isTracked = wordsAt(pass, 'specular')?.[0] === 'vertexcolour';
  return {
    name: material.name,
    diffuse: color,
    emissive: colorOf(numbersIn(wordsAt(pass, 'emissive', 'self_illumination'))),
    specular: isTracked ? 0.5 : Math.max(0, ...specular.slice(0, 3)),
    shininess: isTracked || specular.length > 3 ? (specular.at(-1) ?? 0) : 0,
    maps,
    values,
    whenMapped: { colorMap: { color: color.map((channel) => clamp(channel)) as Triple } },
  };
}
