// What a scene says of itself as a whole.
import { Vector3 } from 'three';
import { type Frame, Z_UP } from '../frame.ts';
import type { Element } from '../xml.ts';
import type { Attributes } from './document.ts';
import { propertiesOf } from './fittings.ts';

/** The name of the node that holds a scene's background. */
export const ENVIRONMENT = 'environment';

/** The `generator` of the scenes that this engine writes. */
export const GENERATOR = 'Cyclorama';

/** Where a scene's attributes may be, the first winning. */
function holdersOf(root: Element): Element[] {
  const named = (holder: Element | undefined) =>
    holder?.children.filter(({ name }) => /^(scene)?attributes$/i.test(name)) ?? [];
  const environment = root.child('environment');
  return [...named(root), ...named(environment), ...(environment ? [environment] : []), root];
}

export function clippingOf(root: Element): Element | undefined {
  return holdersOf(root).flatMap((holder) => holder.child('clipping') ?? [])[0];
}

/** OgreMax states both. */
export function frameOf(root: Element, read: Attributes): { frame: Frame; up: Vector3 } {
  const units = read.number(root, 'unitsPerMeter') ?? 1;
  if (!(units > 1e-12 && units < 1e12)) throw read.fault(root, `has ${units} units to the metre`);
  const isZUp = root.attributes.upAxis?.toLowerCase() === 'z';
  return {
    frame: { factor: 1 / units, turn: isZUp ? Z_UP : undefined },
    up: new Vector3(0, Number(!isZUp), Number(isZUp)),
  };
}

/** For the model's root: the scene's user data, and its attributes. Lengths are in metres, and colours linear. */
export function scenePropertiesOf(
  root: Element,
  metres: number,
  read: Attributes,
): Record<string, unknown> | undefined {
  const holders = holdersOf(root);
  const word = (...keys: string[]): string | undefined =>
    holders.flatMap(({ attributes }) => keys.flatMap((key) => attributes[key]?.toLowerCase() ?? []))[0];
  const length = (element: Element | undefined, ...keys: string[]): number | undefined => {
    const value = read.number(element, ...keys);
    return value && value * metres;
  };
  const environment = root.child('environment');
  const [clipping, fog] = [clippingOf(root), environment?.child('fog')];
  const isIndoor = holders.map((holder) => read.flag(holder, 'indoor')).find((flag) => flag !== undefined);
  const density = read.number(fog, 'expDensity', 'density');
  const all = {
    author: root.attributes.author,
    sceneManager: root.attributes.sceneManager,
    sceneType:
      word('type', 'sceneType')?.replace(/[-_ ]/g, '') ??
      (isIndoor ? 'indoor' : isIndoor === false ? 'outdoor' : undefined),
    shading: word('shading'),
    clipping: clipping && {
      near: length(clipping, 'near', 'nearPlaneDist'),
      far: length(clipping, 'far', 'farPlaneDist'),
    },
    ambient: read.color(environment?.child('colourAmbient')),
    fog:
      fog && (fog.attributes.mode ?? 'none') !== 'none'
        ? {
            mode: fog.attributes.mode,
            density: density && density / metres,
            start: length(fog, 'linearStart', 'start'),
            end: length(fog, 'linearEnd', 'end'),
            color: read.color(fog.child('colourDiffuse') ?? fog.child('colour')),
          }
        : undefined,
  };
  // JSON drops what is undefined, at every depth.
  const properties = { ...propertiesOf(root), ...JSON.parse(JSON.stringify(all)) };
  return Object.keys(properties).length > 0 ? properties : undefined;
}
