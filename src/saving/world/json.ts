import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { printParseErrorCode, visit } from 'jsonc-parser';
import { CycloramaError } from '../../core/errors.ts';
import { invalid, type Json } from '../../core/fields.ts';
import type { Faults } from '../../files/faults.ts';
import { LIMITS } from '../../files/limits.ts';

export type JsonObject = { readonly [key: string]: Json };

/** An object in which any key is data, `__proto__` too. */
export function dictionary<T = unknown>(): Record<string, T> {
  return Object.create(null);
}

export function isObject(json: unknown): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

export function isEmpty(object: object): boolean {
  for (const _ in object) return false;
  return true;
}

export function objectAt(json: Json | undefined, path: string): JsonObject {
  if (json === undefined) return {};
  if (!isObject(json)) throw invalid(path, 'an object', json);
  return json;
}

export function arrayAt(json: Json | undefined, path: string): readonly Json[] {
  if (json === undefined) return [];
  if (!Array.isArray(json)) throw invalid(path, 'an array', json);
  return json;
}

export function stringAt(json: Json | undefined, path: string): string {
  if (typeof json !== 'string') throw invalid(path, 'a string', json);
  return json;
}

export function forEachString(json: Json, see: (text: string) => void): void {
  if (typeof json === 'string') see(json);
  else if (typeof json === 'object' && json !== null) for (const item of Object.values(json)) forEachString(item, see);
}

/** All other code recurses freely, so this comes first. */
function checkDepth(json: object, depth: number, faults: Faults): void {
  if (depth > LIMITS.jsonDepth) faults.limit('jsonDepth', depth);
  if (Array.isArray(json)) {
    for (const item of json) if (typeof item === 'object' && item) checkDepth(item, depth + 1, faults);
    return;
  }
  for (const key in json) {
    const item = (json as JsonObject)[key];
    if (typeof item === 'object' && item) checkDepth(item, depth + 1, faults);
  }
}

/** A copy in which each string has been through `replace`. */
export function mapStrings(json: Json, replace: (text: string) => unknown): unknown {
  if (typeof json === 'string') return replace(json);
  if (Array.isArray(json)) return json.map((item) => mapStrings(item, replace));
  if (!isObject(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, mapStrings(item, replace)]));
}

/** What a file put under a key that it chose, and never what objects inherit. */
export function own(json: Json | undefined, key: string): Json | undefined {
  return isObject(json) && Object.hasOwn(json, key) ? json[key] : undefined;
}

export function decodeText(bytes: Uint8Array, faults: Faults): string {
  faults.limit('textBytes', bytes.length);
  return legacyHookDecode(bytes, 'utf-8');
}

export function parseJson(text: string, faults: Faults): Json {
  let json: Json;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw syntaxError(text, faults, cause);
  }
  checkDepth([json], 0, faults);
  return json;
}

/** `JSON.parse` is the faster, but does not always say where it stopped. */
function syntaxError(text: string, faults: Faults, cause: unknown): unknown {
  let depth = 0;
  const [enter, leave] = [() => faults.limit('jsonDepth', ++depth), () => void depth--];
  const onError: Parameters<typeof visit>[1]['onError'] = (code, offset, length, line, column) => {
    const place = `line ${line + 1}, column ${column + 1}`;
    const problem = printParseErrorCode(code)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const atEnd = offset + length >= text.trimEnd().length && !/^[\]}]$/.test(text.slice(offset).trim());
    if (atEnd && (depth > 0 || length === 0)) throw faults.truncated(place, 'its JSON does not end');
    const remedy = 'Mend it there; JSON has no comments, and no comma after a last item.';
    throw new CycloramaError('file-malformed', `not valid JSON (${problem})`, { file: faults.file, place, remedy });
  };
  try {
    const visitor = { onError, onArrayBegin: enter, onObjectBegin: enter, onArrayEnd: leave, onObjectEnd: leave };
    visit(text, visitor, { disallowComments: true });
  } catch (error) {
    return error;
  }
  return faults.malformed(undefined, 'not valid JSON', cause);
}
