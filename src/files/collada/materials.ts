import { fromHex } from '@exodus/bytes/hex.js';
import { srgbToLinear } from '../color.ts';
import type { Triple, Wrap } from '../model-data.ts';
import type { ImageSource, MapSource, MaterialSource } from '../phong/materials.ts';
import { remember } from '../remember.ts';
import type { Element } from '../xml.ts';
import { type ColladaDocument, nameOf, numberOf, usableNumbers } from './document.ts';

const SHADINGS = ['phong', 'blinn', 'lambert', 'constant'];
const WRAPS = new Map<string | undefined, Wrap>([
  ['MIRROR', 'mirror'],
  ['CLAMP', 'clamp'],
  ['BORDER', 'clamp'],
]);

const named = (name: string) => (element: Element) => element.name === name;

/** Converts the common profile of effects. */
export class Effects {
  readonly #document: ColladaDocument;
  readonly #images = new Map<Element, ImageSource | undefined>();

  constructor(document: ColladaDocument) {
    this.#document = document;
  }

  /** `secondUvs` are the names that the effect has for the mesh's second set of texture coordinates. */
  convert(material: Element, secondUvs: string[]): MaterialSource {
    const { tool } = this.#document;
    const name = nameOf(material);
    const effect = this.#document.find(material.child('instance_effect')?.attributes.url, 'effect');
    const shading = effect?.child('profile_COMMON', 'technique')?.children.find((each) => SHADINGS.includes(each.name));
    if (!effect || !shading) return { name, diffuse: [0.6, 0.6, 0.6], maps: {} };

    /** A value is in place, or in a parameter of the effect. */
    const valueIn = (slot: string): Element | undefined => {
      const holder = shading.child(slot);
      const reference = holder?.child('param')?.attributes.ref;
      return (reference ? parameterOf(effect, reference) : holder)?.children.find((each) =>
        /^(color|float\d?)$/.test(each.name),
      );
    };
    const toLinear = (channel: number) => (/Blender [2-9]/.test(tool) || channel > 1 ? channel : srgbToLinear(channel));
    const color = (slot: string) => usableNumbers(valueIn(slot), 3)?.slice(0, 3).map(toLinear) as Triple | undefined;
    const map = (holder: Element | undefined) => this.#map(holder?.child('texture'), effect, secondUvs);
    const mode = shading.child('transparent')?.attributes.opaque;
    const isUnlit = shading.name === 'constant';
    const isMatt = isUnlit || shading.name === 'lambert';
    const shininess = numberOf(valueIn('shininess'));
    const bump = effect.search(named('bump'));
    const bumpMap = map(bump);
    const isHeights = bump?.attributes.bumptype === 'HEIGHTFIELD' || /bump|height/i.test(bumpMap?.image.name ?? '');
    // SketchUp draws a face's back as a second face in the same place.
    const doubleSided = !/SketchUp/i.test(tool) && numberOf(effect.search(named('double_sided'))) !== 0;
    return {
      name,
      diffuse: color(isUnlit ? 'emission' : 'diffuse') ??
        (isUnlit ? color('transparent') : undefined) ?? [0.6, 0.6, 0.6],
      emissive: isUnlit ? undefined : color('emission'),
      specular: isMatt ? 0 : Math.max(...(usableNumbers(valueIn('specular'), 3)?.slice(0, 3) ?? [0.5])),
      // Some write a share of the greatest exponent.
      shininess: isMatt ? 0 : shininess !== undefined && shininess < 1 ? shininess * 128 : shininess,
      opacity: opacityOf(usableNumbers(valueIn('transparent'), 3), numberOf(valueIn('transparency')), mode),
      values: { doubleSided, unlit: isUnlit },
      maps: {
        colorMap: map(shading.child(isUnlit ? 'emission' : 'diffuse')),
        emissiveMap: isUnlit ? undefined : map(shading.child('emission')),
        specularColorMap: map(shading.child('specular')),
        opacityMap: map(shading.child('transparent')),
        [isHeights ? 'bumpMap' : 'normalMap']: bumpMap,
      },
    };
  }

  #map(texture: Element | undefined, effect: Element, secondUvs: string[]): MapSource | undefined {
    if (!texture) return undefined;
    // It names a sampler, which names a surface, which names an image; exporters skip either step.
    const { texture: start = '', texcoord = '' } = texture.attributes;
    const sampler = parameterOf(effect, start)?.child('sampler2D');
    const surface = sampler?.child('source')?.text.trim() ?? start;
    const id =
      sampler?.child('instance_image')?.attributes.url ??
      parameterOf(effect, surface)?.child('surface', 'init_from')?.text;
    const element = this.#document.find(id ?? surface, 'image');
    const image = element && remember(this.#images, element, () => imageOf(element));
    if (!image) return undefined;
    // Maya's placement, which others write too.
    const extra = (name: string) => numberOf(texture.search(named(name)));
    return {
      image,
      wrapU: WRAPS.get(sampler?.child('wrap_s')?.text.trim()),
      wrapV: WRAPS.get(sampler?.child('wrap_t')?.text.trim()),
      uvSet: secondUvs.includes(texcoord) ? 1 : 0,
      offset: [extra('offsetU') ?? 0, extra('offsetV') ?? 0],
      scale: [extra('repeatU') || 1, extra('repeatV') || 1],
    };
  }
}

function parameterOf(effect: Element, sid: string): Element | undefined {
  return effect.search(({ name, attributes }) => name === 'newparam' && attributes.sid === sid);
}

function imageOf(image: Element): ImageSource | undefined {
  const source = image.child('init_from');
  const hex = (image.child('data') ?? source?.child('hex'))?.text.replace(/\s/g, '');
  if (hex && hex.length % 2 === 0 && !/[^\da-f]/i.test(hex)) return { name: nameOf(image), bytes: fromHex(hex) };
  const name = (source?.child('ref') ?? source)?.text.trim().replace(/^file:\/\/(\/(?=[a-z]:))?/i, '');
  return name ? { name } : undefined;
}

function opacityOf(color: number[] | undefined, factor = 1, mode: string | undefined): number {
  const [r, g, b, alpha = 1] = color ?? [1, 1, 1];
  const share = (mode?.startsWith('RGB') ? r * 0.212671 + g * 0.71516 + b * 0.072169 : alpha) * factor;
  if (mode?.endsWith('ZERO')) return color ? 1 - share : 1;
  // Exporters from before the attribute `opaque` meant a transparency of 0 to be opaque.
  return mode === undefined && share === 0 ? 1 : share;
}
