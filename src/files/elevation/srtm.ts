import { unzipSync } from 'fflate';
import { messageOf } from '../../core/errors.ts';
import type { Faults } from '../faults.ts';
import { degreeAt, type Grid } from './grid.ts';

/** Samples on a side, at three arc seconds and at one. */
const SIDES = [1201, 3601];
const VOID = -32768;

function sideOf(length: number, faults: Faults): number {
  const side = SIDES.find((each) => 2 * each * each === length);
  if (side) return side;
  const sizes = SIDES.map((each) => `${(2 * each * each).toLocaleString('en-US')} (${each} by ${each} samples)`);
  const problem = `it has ${length.toLocaleString('en-US')} bytes, where an SRTM tile has ${sizes.join(' or ')}`;
  throw faults.malformed(undefined, problem);
}

/** Its place is only in its name, which gives the south-west corner. */
export function readSrtm(bytes: Uint8Array, name: string, faults: Faults): Grid {
  const side = sideOf(bytes.length, faults);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const samples = new Float32Array(side * side);
  for (let i = 0; i < samples.length; i++) {
    const height = view.getInt16(i * 2);
    samples[i] = height === VOID ? Number.NaN : height;
  }
  const [, ns, degreesNorth, ew, degreesEast] = /([NS])(\d\d)([EW])(\d{3})[^/\\]*$/i.exec(name) ?? [];
  const latitude = ns ? Number(degreesNorth) * (/s/i.test(ns) ? -1 : 1) + 0.5 : undefined;
  const longitude = ew ? Number(degreesEast) * (/w/i.test(ew) ? -1 : 1) + 0.5 : undefined;
  if (Math.abs(latitude ?? 0) > 90 || Math.abs(longitude ?? 0) > 180) {
    const problem = `its name puts it at latitude ${latitude} and longitude ${longitude}`;
    throw faults.unsupported(undefined, problem, 'Name it from S90 to N89, and from W180 to E179.');
  }
  const [east, south] = degreeAt(latitude ?? 0);
  const warning = ns
    ? undefined
    : 'Its name gives no place, so it has the width of a tile on the equator. Name it like N46E007.hgt.';
  const spacing: [number, number] = [east / (side - 1), south / (side - 1)];
  return { format: 'hgt', columns: side, rows: side, samples, spacing, latitude, longitude, warning };
}

export function readZippedSrtm(bytes: Uint8Array, faults: Faults): Grid {
  const isTile = (name: string): boolean => /(^|\/)[^./][^/]*\.hgt$/i.test(name);
  const unzip = (filter: (entry: { name: string; originalSize: number }) => boolean): Record<string, Uint8Array> => {
    try {
      return unzipSync(bytes, { filter });
    } catch (cause) {
      throw faults.malformed(undefined, `the archive is damaged (${messageOf(cause)})`, cause);
    }
  };
  const tiles: { name: string; originalSize: number }[] = [];
  unzip((entry) => isTile(entry.name) && tiles.push(entry) < 0);
  if (tiles.length !== 1)
    throw faults.unsupported(
      undefined,
      `it holds ${tiles.length} .hgt files`,
      'Expected one. Several open together from a .zip with no .hgt in its name.',
    );
  const [{ name, originalSize }] = tiles;
  sideOf(originalSize, faults);
  return readSrtm(unzip((entry) => entry.name === name)[name], name, faults);
}
