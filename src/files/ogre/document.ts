import { Euler, Quaternion, Vector3 } from 'three';
import type { CycloramaError } from '../../core/errors.ts';
import { srgbToLinear } from '../color.ts';
import { type Faults, quote } from '../faults.ts';
import { LARGEST_COORDINATE } from '../limits.ts';
import type { NodeData, Triple } from '../model-data.ts';
import type { Element, Xml } from '../xml.ts';

export type Rotation = NonNullable<NodeData['rotation']>;

/** NaN if it is not a number. Some exporters write their locale's decimal comma. */
export function numberIn(text: string | undefined): number {
  const value = Number(text || Number.NaN);
  return Number.isNaN(value) && text ? Number(text.replace(',', '.')) : value;
}

/** Undefined if it is none of the words that OGRE takes. */
export function flagIn(text: string | undefined): boolean | undefined {
  const word = text?.trim().toLowerCase() ?? '';
  if (['true', 'yes', 'on', '1'].includes(word)) return true;
  return ['false', 'no', 'off', '0'].includes(word) ? false : undefined;
}

/** blender2ogre names itself in a comment, and writes colours as Blender holds them. */
export function hasLinearColors(bytes: Uint8Array): boolean {
  return /blender2ogre|blender material/i.test(new TextDecoder().decode(bytes.subarray(0, 400)));
}

/** Past 1 a colour is only a strength. */
export function linearColor(channels: readonly number[], isLinear: boolean): Triple {
  const [r, g, b] = channels.map((value) =>
    isLinear || value > 1 ? Math.max(value, 0) : srgbToLinear(Math.max(value, 0)),
  );
  return [r, g, b];
}

/** Takes checked values from the attributes of a scene's elements. */
export class Attributes {
  readonly #faults: Faults;
  readonly #lines: Pick<Xml, 'lineAt'>;
  readonly #isLinear: boolean;

  constructor(faults: Faults, lines: Pick<Xml, 'lineAt'>, isLinear = false) {
    this.#faults = faults;
    this.#lines = lines;
    this.#isLinear = isLinear;
  }

  fault(element: Element, problem: string): CycloramaError {
    return this.#faults.malformed(this.#lines.lineAt(element.at), `<${element.name}> ${problem}`);
  }

  /** The first of these attributes that it has. */
  number(element: Element | undefined, ...keys: string[]): number | undefined {
    const key = keys.find((each) => element?.attributes[each]?.trim());
    if (!element || key === undefined) return undefined;
    const text = element.attributes[key] as string;
    const value = numberIn(text);
    if (Math.abs(value) <= LARGEST_COORDINATE) return value;
    throw this.fault(element, `has ${key}=${quote(text)}, which is not a finite number of ordinary size`);
  }

  flag(element: Element | undefined, ...keys: string[]): boolean | undefined {
    const key = keys.find((each) => element?.attributes[each]?.trim());
    if (!element || key === undefined) return undefined;
    const text = element.attributes[key] as string;
    const value = flagIn(text);
    if (value === undefined) throw this.fault(element, `has ${key}=${quote(text)}, which is neither true nor false`);
    return value;
  }

  vector(element: Element | undefined, missing = 0): Triple | undefined {
    return element && (['x', 'y', 'z'].map((key) => this.number(element, key) ?? missing) as Triple);
  }

  color(element: Element | undefined): Triple | undefined {
    const channels = ['r', 'g', 'b'].map((key) => this.number(element, key) ?? 0);
    return element && linearColor(channels, this.#isLinear);
  }

  /** Of an element that has a `rotation`, a `quaternion` or an `orientation`. As in OGRE, only Euler angles are degrees. */
  rotationOf(holder: Element | undefined): Rotation | undefined {
    const element = holder?.child('rotation') ?? holder?.child('quaternion') ?? holder?.child('orientation');
    if (!element) return undefined;
    const has = (...keys: string[]): boolean => keys.some((key) => key in element.attributes);
    const numbers = (...keys: string[]): number[] => keys.map((key) => this.number(element, key) ?? 0);
    const turn = new Quaternion();
    const axis = this.vector(element.child('axis'));
    if (has('qw', 'qx', 'qy', 'qz')) turn.fromArray(numbers('qx', 'qy', 'qz', 'qw'));
    else if (has('angle')) {
      const given =
        axis ?? (has('axisX', 'axisY', 'axisZ') ? numbers('axisX', 'axisY', 'axisZ') : numbers('x', 'y', 'z'));
      turn.setFromAxisAngle(new Vector3().fromArray(given).normalize(), numbers('angle')[0]);
    } else if (has('angleX', 'angleY', 'angleZ')) {
      const [x, y, z] = numbers('angleX', 'angleY', 'angleZ').map((degrees) => (degrees * Math.PI) / 180);
      turn.setFromEuler(new Euler(x, y, z, 'XYZ'));
    } else turn.fromArray(numbers('x', 'y', 'z', 'w'));
    return turn.normalize().toArray() as Rotation;
  }

  transformOf(element: Element): Pick<NodeData, 'position' | 'rotation' | 'scale'> {
    return {
      position: this.vector(element.child('position') ?? element.child('translation')),
      rotation: this.rotationOf(element),
      scale: this.vector(element.child('scale'), 1),
    };
  }
}
