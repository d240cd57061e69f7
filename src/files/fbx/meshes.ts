import { Matrix4 } from 'three';
import type { ModelBuilder, Piece } from '../model-builder.ts';
import { remember } from '../remember.ts';
import type { Soup } from '../soup/soup.ts';
import { BlendShapes, type FbxSkin, readSkin } from './deformers.ts';
import type { FbxDocument, FbxObject, Link } from './document.ts';
import { convertMaterial, type Dialect, dialectOf, type MaterialUse } from './materials.ts';
import { polygonValues, readSoup, uvElements } from './polygons.ts';
import { child, textIn } from './record.ts';
import { Textures } from './textures.ts';
import { geometricTransform } from './transforms.ts';

/** A geometry, made once for all its instances. */
interface Shared {
  pieces: Piece[];
  /** Whether the geometric transform is in its vertices, as it is unless instances differ in it. */
  isBaked: boolean;
  /** For each part, the place of its material in a model's list, and the textures that an old file gives it. */
  lookOf(part: number): { slot: number; textures: Link[] };
  skin: FbxSkin | undefined;
  shapes: BlendShapes;
}

/** Before version 7, the layers that say which of a model's textures each polygon has. */
const TEXTURE_LAYERS = {
  LayerElementTexture: 'DiffuseColor',
  LayerElementEmissive_Textures: 'EmissiveColor',
  LayerElementSpecularTextures: 'SpecularColor',
  LayerElementTransparentTextures: 'TransparentColor',
  LayerElementBumpTextures: 'Bump',
  LayerElementNormalMapTextures: 'NormalMap',
};

const IDENTITY = new Matrix4();

/** Gives nodes their meshes, materials, skins and morphs. */
export class Meshes {
  /** The nodes that each geometry's blend shapes move. */
  readonly morphed = new Map<BlendShapes, number[]>();
  readonly #builder: ModelBuilder;
  readonly #textures: Textures;
  readonly #dialect: Dialect;
  readonly #shared = new Map<FbxObject, Shared>();
  readonly #materials = new Map<FbxObject | undefined, Map<string, number>>();
  readonly #skinned: { node: number; skin: FbxSkin; offset: Matrix4; place: string }[] = [];

  constructor(document: FbxDocument, builder: ModelBuilder) {
    this.#builder = builder;
    this.#textures = new Textures(document, builder);
    this.#dialect = dialectOf(document.file);
  }

  add(model: FbxObject, node: number): void {
    const builder = this.#builder;
    const { name, place } = model;
    const geometry = [model, ...model.parts('Geometry')].find(
      ({ record }) => child(record, 'PolygonVertexIndex') ?? child(record, 'PointsIndex'),
    );
    if (/nurb|patch/i.test(model.type))
      builder.warn('free-form', 'NURBS and patches are not drawn. Convert them to polygons before exporting.');
    if (!geometry) return;
    const offset = geometricTransform(model);
    const { pieces, isBaked, lookOf, skin, shapes } = remember(this.#shared, geometry, () =>
      this.#read(geometry, model),
    );
    if (pieces.length === 0) return;
    const isPlain = isBaked || offset.equals(IDENTITY);
    const holder = isPlain ? node : builder.addNode({ name, parent: node, matrix: offset.elements }, place);
    const materials = model.parts('Material');
    const [firstUvs, secondUvs = ''] = uvElements(geometry.record).map((element) => textIn(element, 'Name'));
    const materialOf = (part: number) => {
      const { slot, textures } = lookOf(part);
      const material = materials[slot] ?? materials[0];
      return this.#material({ material, textures, secondUvs: secondUvs === firstUvs ? '' : secondUvs });
    };
    builder.attach(holder, pieces, materialOf, place);
    if (skin) this.#skinned.push({ node: holder, skin, offset: isPlain ? IDENTITY : offset, place });
    const weights = shapes.weights().at(0);
    if (weights.length === 0) return;
    builder.model.nodes[holder].weights = weights;
    remember(this.morphed, shapes, () => []).push(holder);
  }

  /** Once every bone has its node. */
  bindSkins(nodeOf: (model: FbxObject) => number): void {
    const builder = this.#builder;
    for (const { node, skin, offset, place } of this.#skinned) {
      const bones = skin.joints.map(({ bone }) => nodeOf(bone));
      const binds = skin.joints.flatMap(({ bind }) => bind.clone().multiply(offset).elements);
      builder.model.nodes[node].skin = builder.addSkin(bones, new Float64Array(binds), place);
    }
  }

  #read(geometry: FbxObject, model: FbxObject): Shared {
    const { faults } = this.#builder;
    const soup = readSoup(geometry, faults);
    const offset = geometricTransform(model);
    const isBaked =
      geometry === model ||
      geometry.outputs.every(({ object }) => object.kind !== 'Model' || geometricTransform(object).equals(offset));
    const skin = readSkin([geometry, model], soup.positions.length / 3, faults);
    const shapes = new BlendShapes(geometry);
    const lookOf = looksOf(geometry, model, soup);
    const transform = isBaked && !offset.equals(IDENTITY) ? offset : undefined;
    const whole = { ...soup, transform, influences: skin?.influences, morphs: shapes.morphs };
    return { pieces: this.#builder.addSoup(whole, model.place), isBaked, lookOf, skin, shapes };
  }

  #material(use: MaterialUse): number | undefined {
    const { material, textures, secondUvs } = use;
    if (!material && textures.length === 0) return undefined;
    const links = [...(material?.inputs ?? []), ...textures];
    const usesSecond = links.some(({ object }) => object.properties.text('UVSet') === secondUvs);
    const key = `${usesSecond ? secondUvs : ''} ${textures.map(({ object, property }) => property + object.record.at)}`;
    const variants = remember(this.#materials, material, () => new Map<string, number>());
    return remember(variants, key, () =>
      this.#builder.materials.add(convertMaterial(use, this.#textures, this.#dialect)),
    );
  }
}

/** Where textures hang on the mesh, gives each pairing of material and textures a part of its own. */
function looksOf({ record }: FbxObject, model: FbxObject, soup: Soup): Shared['lookOf'] {
  const own = model.parts('Texture');
  const layers = Object.entries(own.length > 0 ? TEXTURE_LAYERS : {}).flatMap(([name, property]) => {
    const ids = polygonValues(child(record, name), 'TextureId', soup);
    return ids ? { ids, property } : [];
  });
  if (layers.length === 0) return (slot) => ({ slot, textures: [] });
  const slots = soup.parts;
  const parts = new Map<string, number>();
  const looks: ReturnType<Shared['lookOf']>[] = [];
  soup.parts = layers[0].ids.map((_, polygon) => {
    const slot = slots?.[polygon] ?? 0;
    const linkOf = ({ ids, property }: (typeof layers)[number]) =>
      own[ids[polygon]] ? { object: own[ids[polygon]], property } : [];
    const key = `${slot} ${layers.map(({ ids }) => ids[polygon])}`;
    return remember(parts, key, () => looks.push({ slot, textures: layers.flatMap(linkOf) }) - 1);
  });
  return (part) => looks[part];
}
