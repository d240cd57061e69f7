import type { Faults } from '../faults.ts';
import { streamLines } from './lines.ts';
import { withoutComment } from './statement.ts';
import { Tokens } from './tokens.ts';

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

export async function parseMtl(content: Uint8Array, faults: Faults): Promise<MtlLibrary> {
  faults.limit('textBytes', content.length);
  const library: MtlLibrary = { materials: new Map(), fromBlender: false };
  const tokens = new Tokens(faults);
  let material: MtlMaterial | undefined;

  function scan(bytes: Uint8Array, end: number): void {
    tokens.bytes = bytes;
    for (let at = 0; at < end; at = tokens.afterBreak(tokens.endOfLine(at)), tokens.line++) {
      at = tokens.skipBlanks(at);
      const { line } = tokens;
      if (line === 1) library.fromBlender = /^#\s*Blender/.test(tokens.decode(at, tokens.endOfLine(at)));
      if (tokens.endsStatement(at)) continue;
      at = tokens.readText(at);
      const [keyword] = tokens.text.split(/\s/, 1);
      const text = withoutComment(tokens.text.slice(keyword.length).trim());
      if (keyword.toLowerCase() === 'newmtl') {
        material = new Map();
        library.materials.set(text, material);
      } else material?.set(keyword.toLowerCase(), { text, line });
    }
  }

  const chunks = [content as Uint8Array<ArrayBuffer>];
  await streamLines({ chunk: async () => chunks.pop() }, { scan, scanUnterminated: scan, checkLength() {} });
  return library;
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
