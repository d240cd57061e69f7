import { decodeText } from '../text.ts';
import { withoutComment } from './statement.ts';

/** One `newmtl`: the text after each keyword, by the keyword in lower case. */
export type MtlMaterial = Map<string, { text: string; line: number }>;

export interface MtlLibrary {
  materials: Map<string, MtlMaterial>;
  /** Blender writes linear colours, and its own meaning of several keys. */
  fromBlender: boolean;
}

export interface MtlMap {
  file: string;
  /** The words after each option, by its name without the dash. */
  options: Map<string, string[]>;
}

const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
const OPTION = /^-(blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|mm|o|s|t|texres|type)\s+(\S+)\s+/i;

export function parseMtl(bytes: Uint8Array): MtlLibrary {
  const text = decodeText(bytes);
  const materials = new Map<string, MtlMaterial>();
  let material: MtlMaterial | undefined;
  let pending = '';
  text.split(/\r\n?|\n/).forEach((written, index) => {
    const statement = pending + written.replace(/\p{Cc}/gu, ' ').trim();
    pending = statement.endsWith('\\') && !statement.startsWith('#') ? statement.slice(0, -1) : '';
    const [, keyword, rest] = /^([^\s#]+)(.*)/s.exec(statement) ?? [];
    if (pending || !keyword) return;
    const key = keyword.toLowerCase();
    if (key === 'newmtl') {
      material = new Map();
      materials.set(withoutComment(rest.trim()), material);
    } else material?.set(key, { text: withoutComment(rest), line: index + 1 });
  });
  return { materials, fromBlender: /^#\s*Blender/.test(text) };
}

/** Undefined unless every word is a number. */
export function parseNumbers(words: string[]): number[] | undefined {
  if (words.length === 0 || !words.every((word) => NUMBER.test(word))) return undefined;
  const numbers = words.map((word) => Number(word.replace(',', '.')));
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

/** What follows the options is the file's name, spaces and all. */
export function parseMap(text: string): MtlMap {
  const options = new Map<string, string[]>();
  let rest = text;
  for (let option = OPTION.exec(rest); option; option = OPTION.exec(rest)) {
    const name = option[1].toLowerCase();
    const words = [option[2]];
    const most = name === 'mm' ? 2 : name.length === 1 ? 3 : 1;
    rest = rest.slice(option[0].length);
    for (let next = /^(\S+)\s+/.exec(rest); next && words.length < most; next = /^(\S+)\s+/.exec(rest)) {
      if (!NUMBER.test(next[1])) break;
      words.push(next[1]);
      rest = rest.slice(next[0].length);
    }
    options.set(name, words);
  }
  return { file: rest, options };
}

/** The keys of each map that is drawn, by the material option that it fills; the first key that is present wins. */
export const MAP_KEYS = {
  colorMap: ['map_kd'],
  opacityMap: ['map_d'],
  emissiveMap: ['map_ke'],
  specularColorMap: ['map_ks'],
  roughnessMap: ['map_pr'],
  metallicMap: ['map_pm'],
  sheenColorMap: ['map_ps'],
  normalMap: ['norm', 'map_norm', 'map_kn'],
  bumpMap: ['map_bump', 'bump'],
} as const;

export type MapSlot = keyof typeof MAP_KEYS;

export function mapsOf(material: MtlMaterial, { fromBlender }: MtlLibrary): Map<MapSlot, MtlMap> {
  const maps = new Map<MapSlot, MtlMap>();
  const add = (slot: MapSlot, keys: readonly string[]) => {
    const text = keys.map((key) => material.get(key)?.text).find(Boolean);
    if (text && !maps.has(slot)) maps.set(slot, parseMap(text));
  };
  for (const [slot, keys] of Object.entries(MAP_KEYS)) add(slot as MapSlot, keys);
  if (fromBlender) {
    add('roughnessMap', ['map_ns']);
    add('metallicMap', ['map_refl', 'refl']);
  }
  // MTL had no key for normal maps, so exporters put them under the one for heights.
  const bump = maps.get('bumpMap');
  if (bump && (fromBlender || /normal|nrm|[_\- .](n|nor|norm|ddn)\.\w+$/i.test(bump.file))) {
    if (!maps.has('normalMap')) maps.set('normalMap', bump);
    maps.delete('bumpMap');
  }
  return maps;
}
