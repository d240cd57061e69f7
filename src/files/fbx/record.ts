import type { Faults } from '../faults.ts';

export type Numbers = Float64Array | Float32Array | Int32Array | Uint8Array;

/** A function unpacks an array, which is put off since many are never needed. A whole number past 2^53 is a string. */
export type Value = number | string | Uint8Array | (() => Numbers);

/** What both the text and the binary form are made of. */
export interface FbxRecord {
  name: string;
  values: Value[];
  children: readonly FbxRecord[];
  /** Its byte or line. */
  at: number;
}

export interface FbxFile {
  root: FbxRecord;
  /** As 7400 for 7.4. */
  version: number;
  isText: boolean;
  faults: Faults;
}

export const NO_CHILDREN: readonly FbxRecord[] = [];
const NO_NUMBERS = new Float64Array(0);

/** Nothing real nests a tenth as deep. */
export const DEEPEST_RECORD = 200;

export function child(record: FbxRecord | undefined, name: string): FbxRecord | undefined {
  return record?.children.find((each) => each.name === name);
}

export function children(record: FbxRecord | undefined, name: string): FbxRecord[] {
  return record?.children.filter((each) => each.name === name) ?? [];
}

/** The text of a child, or empty. */
export function textIn(record: FbxRecord | undefined, name: string): string {
  const value = child(record, name)?.values[0];
  return typeof value === 'string' ? value : '';
}

/** The numbers of a child, whether an array or, as before version 7, a list of values. Each call unpacks them anew. */
export function numbersIn(record: FbxRecord | undefined, name: string): Numbers {
  const values = child(record, name)?.values;
  if (!values) return NO_NUMBERS;
  if (typeof values[0] === 'function') return values[0]();
  const numbers = new Float64Array(values.length);
  for (let i = 0; i < numbers.length; i++) numbers[i] = Number(values[i]);
  return numbers;
}

export function wholeNumber(value: bigint): number | string {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}
