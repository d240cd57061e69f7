// FBX, COLLADA, 3DS and MD2, cut off and damaged.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Model } from '../../src/files/model.ts';
import { CycloramaError } from '../../src/index.ts';
import { describeWith, shared } from '../support/needs.ts';
import { RIGGED_COLLADA } from './collada-builder.ts';
import { LEGACY_FBX, riggedFbx } from './fbx-builder.ts';
import { md2, ROTOR_3DS } from './old-formats-builder.ts';
import { bytesOf, parse } from './support.ts';

/** The model, or else an error that has been checked to be a clear one. */
async function outcome(name, bytes) {
  try {
    const data = await parse(name, bytes);
    // The engine must accept all that a reader lets through.
    new Model(name, data);
    return data;
  } catch (error) {
    if (!(error instanceof CycloramaError && /^file-/.test(error.code) && error.file === name)) throw error;
    expect(error.message).not.toMatch(/\n|undefined|\[object/);
    return error;
  }
}

/** A cut file is refused, with the place, unless the cut has spared all that is read. */
async function checkCuts(name, bytes, step) {
  const whole = await outcome(name, bytes);
  expect(whole).not.toBeInstanceOf(Error);
  for (let length = 0; length < bytes.length; length += step) {
    const result = await outcome(name, bytes.subarray(0, length));
    if (result instanceof Error) expect(result.message).toMatch(/: (byte|line) \d+: the file is cut off: /);
    // An old text FBX that ends just before its takes is a valid file.
    else expect(name.includes('6100') ? { ...result, clips: whole.clips } : result).toEqual(whole);
  }
}

/** Binary files get bytes that make counts huge or negative; in text, numbers are swapped for such. */
async function checkDamage(name, bytes, numRuns) {
  const text = Buffer.from(bytes).toString('latin1');
  const numbers = text.includes('\0') ? [] : [...text.matchAll(/-?\d[\d.]*/g)];
  const word = fc.constantFrom('-1', '0', '0.5', '7', '4294967295', '1e15', '1e300', '-1e999', 'NaN', '');
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff), word), {
    minLength: 1,
    maxLength: 3,
  });
  let refused = 0;
  const property = fc.asyncProperty(edits, async (list) => {
    let damaged = text;
    for (const [at, byte, replacement] of list) {
      const { index = at % text.length, 0: old = ' ' } = numbers[at % numbers.length] ?? {};
      const put = numbers.length > 0 ? replacement : String.fromCharCode(byte);
      damaged = damaged.slice(0, index) + put + damaged.slice(index + old.length);
    }
    if ((await outcome(name, new Uint8Array(Buffer.from(damaged, 'latin1')))) instanceof Error) refused++;
  });
  await fc.assert(property, { seed: 1, numRuns });
  return refused;
}

describe.each([
  ['text.fbx', bytesOf(riggedFbx().text())],
  ['6100.fbx', bytesOf(LEGACY_FBX)],
  ['binary.fbx', riggedFbx().binary(7400)],
  ['wide.fbx', riggedFbx().binary(7700)],
  ['rigged.dae', bytesOf(RIGGED_COLLADA)],
  ['rotor.3ds', ROTOR_3DS],
  ['ogre.md2', md2({ run1: 0, run2: 1 }, 'hide.pcx')],
])('%s', (name, bytes) => {
  test('cut at every byte', () => checkCuts(name, bytes, 1));

  test('with damaged numbers', async () => {
    expect(await checkDamage(name, bytes, 400)).toBeGreaterThan(0);
  });
});

describeWith('shared', "other programs' files", () => {
  const files = JSON.parse(readFileSync(shared('corpus/expected.json'), 'utf8')).map(({ file }) => file);
  test.each(files.filter((file) => /\.(fbx|dae|3ds|md2)$/i.test(file)))('%s, cut and damaged', async (file) => {
    const bytes = readFileSync(shared('corpus', file));
    await checkCuts(file, bytes, Math.ceil(bytes.length / 23));
    await checkDamage(file, bytes, 8);
  });
});
