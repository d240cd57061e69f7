import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.ts';
import { decode, readCapture } from './capture.ts';

describeWith('shared', "VRPN's own captures", () => {
  const { bytes, written } = readCapture();

  it('decode the same when cut at any one byte', () => {
    expect([...bytes.keys()].filter((cut) => JSON.stringify(decode(bytes, [cut]).messages) !== written)).toEqual([]);
  });
});
