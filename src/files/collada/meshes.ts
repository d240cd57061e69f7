import { quote } from '../faults.ts';
import type { ModelBuilder, Piece } from '../model-builder.ts';
import { remember } from '../remember.ts';
import type { Element } from '../xml.ts';
import { type ColladaMorph, type ColladaSkin, positionsOf, readMorph, readSkin } from './controllers.ts';
import { type ColladaDocument, placeOf } from './document.ts';
import { Effects } from './materials.ts';
import { LINES, readPrimitive, SURFACES } from './primitives.ts';
import { joinPrimitives } from './soups.ts';

/** A geometry or a controller, made once for all its instances. */
export interface Shared {
  pieces: Piece[];
  /** For each part, the name that its instances bind a material to, and the `set` of its second texture coordinates. */
  parts: { symbol: string; secondSet: string | undefined }[];
  skin?: ColladaSkin;
  morph?: ColladaMorph;
}

export class Meshes {
  readonly #document: ColladaDocument;
  readonly #builder: ModelBuilder;
  readonly #effects: Effects;
  readonly #shared = new Map<Element, Shared>();
  readonly #materials = new Map<Element, Map<string, number>>();
  /** By geometry. Blender writes a morph, and then places the bare geometry. */
  readonly #morphs = new Map<Element | undefined, Element>();

  constructor(document: ColladaDocument, builder: ModelBuilder) {
    this.#document = document;
    this.#builder = builder;
    this.#effects = new Effects(document);
    for (const morph of document.library('controllers', 'controller').flatMap((each) => each.all('morph')))
      if (/Blender/.test(document.tool)) this.#morphs.set(document.find(morph.attributes.source, 'geometry'), morph);
  }

  /** Gives a node the mesh of an `<instance_geometry>` or `<instance_controller>`, which refers to `source`. */
  attach(node: number, instance: Element, source: Element): Shared {
    const shared = remember(this.#shared, source, () => this.#read(source));
    const bound = instance.child('bind_material', 'technique_common')?.all('instance_material') ?? [];
    const bindings = new Map(bound.map((binding) => [binding.attributes.symbol, binding]));
    const materialOf = (part: number) => {
      const { symbol, secondSet } = shared.parts[part];
      return this.#material(bindings.get(symbol) ?? (bound.length === 1 ? bound[0] : undefined), symbol, secondSet);
    };
    this.#builder.attach(node, shared.pieces, materialOf, placeOf(source));
    return shared;
  }

  #material(binding: Element | undefined, symbol: string, secondSet: string | undefined): number | undefined {
    const target = binding?.attributes.target;
    const material = this.#document.find(target ?? symbol, 'material');
    if (!material && target) this.#builder.warn('reference', `The material ${quote(target)} is not in the file.`);
    if (!material) return undefined;
    const secondUvs = (binding?.all('bind_vertex_input') ?? []).flatMap(({ attributes }) =>
      secondSet !== undefined && attributes.input_set === secondSet ? (attributes.semantic ?? []) : [],
    );
    const variants = remember(this.#materials, material, () => new Map<string, number>());
    return remember(variants, secondUvs.join(), () =>
      this.#builder.materials.add(this.#effects.convert(material, secondUvs)),
    );
  }

  #read(source: Element): Shared {
    const document = this.#document;
    // A skin may lie over a morph, which lies over a geometry.
    const below = (control: Element): Element => {
      const found = document.find(control.attributes.source, 'geometry', 'controller');
      if (!found)
        throw document.fault(control, `refers to ${quote(control.attributes.source ?? '')}, which is not in the file`);
      return found;
    };
    const skinElement = source.child('skin');
    const unskinned = skinElement ? below(skinElement) : source;
    const morphElement = unskinned.child('morph') ?? this.#morphs.get(unskinned);
    const geometry = morphElement ? below(morphElement) : unskinned;
    const mesh = geometry.child('mesh');
    if (!mesh) {
      this.#builder.warn('geometry', `${placeOf(geometry)} is not a mesh, so it is left out. Export it as polygons.`);
      return { pieces: [], parts: [] };
    }
    const base = skinElement || morphElement ? positionsOf(geometry, document) : new Float64Array(0);
    const skin = skinElement && readSkin(skinElement, base.length / 3, document);
    const morph = morphElement && readMorph(morphElement, base, document);
    const shared: Shared = { pieces: [], parts: [], skin, morph };
    const partNumbers = new Map<string, number>();
    for (const [topology, names] of [
      ['triangles', SURFACES],
      ['lines', LINES],
    ] as const) {
      const elements = mesh.children.filter(
        (each) => names.includes(each.name) && (each.child('p') ?? each.child('ph')),
      );
      if (elements.length === 0) continue;
      const primitives = elements.map((element) => readPrimitive(element, mesh, document));
      const parts = primitives.map(({ secondSet }, i) => {
        const { material: symbol = '' } = elements[i].attributes;
        return remember(partNumbers, symbol, () => shared.parts.push({ symbol, secondSet }) - 1);
      });
      const deformed = { influences: skin?.influences, transform: skin?.shape, morphs: morph?.morphs };
      const soup = { ...joinPrimitives(primitives, parts), topology, ...deformed };
      shared.pieces = shared.pieces.concat(this.#builder.addSoup(soup, placeOf(geometry)));
    }
    return shared;
  }
}
