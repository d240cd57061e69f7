import { Matrix4, Quaternion } from 'three';
import { decompose } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { remember } from '../../files/remember.ts';
import type { GeometryData } from '../../geometry/geometry.ts';
import { LOCAL, ROTATION, SCALE, SHEAR } from '../../kernels/layout.ts';
import { Camera } from '../../scene/components.ts';
import { deformersOf, type SkinValues } from '../../scene/deform.ts';
import { punctualLight } from '../lights.ts';
import type { Item } from '../meshes/contents.ts';
import { restOf } from '../rest.ts';
import { isEmpty } from '../world/json.ts';
import type { Gltf, Part } from './document.ts';
import { cameraPart, lightPart } from './fittings.ts';
import type { Meshes } from './meshes.ts';
import { withoutShear } from './shear.ts';

/** Where a node is in the glTF. One that is sheared, or whose mesh has an origin, takes more than one of its nodes. */
export interface Place {
  /** Has its name, position and rotation. */
  readonly outer: number;
  /** Has its whole transform, and its children. */
  readonly inner: number;
  material?: number;
  light?: number;
  camera?: number;
  /** The meshes that its `Morph` weights act on. */
  readonly morphed: { node: number; count: number }[];
}

interface Skinned {
  node: number;
  skin: SkinValues;
  origin: GeometryData['origin'];
  isLoose: boolean;
}

export const differing = (values: ArrayLike<number>, plain: readonly number[]): number[] | undefined =>
  plain.some((value, i) => values[i] !== value) ? Array.from(values) : undefined;

/** Adds a world's nodes to a glTF. */
export class Nodes {
  readonly places = new Map<Node | null, Place>();
  readonly tops: number[] = [];
  /** Whether a skin's joints are under several of `tops`: glTF wants them under one. */
  needsRoot = false;
  readonly #gltf: Gltf;
  readonly #meshes: Meshes;
  readonly #skinned: Skinned[] = [];
  readonly #parents: number[] = [];

  constructor(gltf: Gltf, meshes: Meshes, items: readonly Item[]) {
    this.#gltf = gltf;
    this.#meshes = meshes;
    for (const item of items) this.#add(item);
    const skins = new Map<SkinValues, Map<string, number>>();
    for (const skinned of this.#skinned) {
      const { node, skin, origin, isLoose } = skinned;
      const isShared = !isLoose && skin.joints.every((joint) => this.places.has(joint));
      const known = remember(skins, skin, () => new Map<string, number>());
      gltf.list('nodes')[node].skin = remember(known, isShared ? `${origin}` : `#${node}`, () =>
        this.#addSkin(skinned),
      );
    }
  }

  /** `parent` is -1 at the top. */
  addBare(part: Part, parent: number): number {
    const index = this.#gltf.add('nodes', part);
    this.#parents.push(parent);
    const above = this.#gltf.list('nodes')[parent];
    if (!above) this.tops.push(index);
    else if (!above.children?.push(index)) above.children = [index];
    return index;
  }

  /** Adds a node that is in no scene. */
  addApart(part: Part): number {
    this.#parents.push(-1);
    return this.#gltf.add('nodes', part);
  }

  /** The topmost node that one is under, short of `root`. */
  topOf(index: number, root = -1): number {
    let at = index;
    while (this.#parents[at] > root) at = this.#parents[at];
    return at;
  }

  #add({ node, parent, mesh }: Item): void {
    const gltf = this.#gltf;
    const local = !parent && node.parent ? Float64Array.from(decompose(node.worldMatrix)) : restOf(node);
    const isSheared = local.subarray(SHEAR, LOCAL).some(Boolean);
    const part: Part = {
      name: node.name || undefined,
      translation: differing(local.subarray(0, ROTATION), [0, 0, 0]),
      rotation: differing(new Quaternion().fromArray(local, ROTATION).normalize().toArray(), [0, 0, 0, 1]),
      scale: isSheared ? undefined : differing(local.subarray(SCALE, SHEAR), [1, 1, 1]),
      extras: isEmpty(node.properties) ? undefined : node.properties,
    };
    const outer = this.addBare(part, parent ? (this.places.get(parent.node) as Place).inner : -1);
    let inner = outer;
    if (isSheared) {
      const pieces = withoutShear(local.subarray(SCALE));
      inner = this.addBare(
        { rotation: pieces.inner },
        this.addBare({ rotation: pieces.outer, scale: pieces.scale }, outer),
      );
    }
    const place: Place = { outer, inner, morphed: [] };
    this.places.set(node, place);
    if (!node.visible) gltf.extend(part, 'KHR_node_visibility').visible = false;
    const [camera, light] = [node.get(Camera), punctualLight(node, gltf.warn)];
    if (camera) place.camera = part.camera = gltf.add('cameras', cameraPart(camera));
    if (light) place.light = gltf.extend(part, 'KHR_lights_punctual').light = gltf.add('lights', lightPart(light));
    if (mesh) this.#addMesh(node, mesh, place);
  }

  #addMesh(node: Node, { geometry, surface }: NonNullable<Item['mesh']>, place: Place): void {
    const data = geometry.values;
    const { origin, morphs = [] } = data;
    const { skin: held, morph } = deformersOf(node, data, false);
    const skin = held?.values.joints.length ? held.values : undefined;
    const { mesh, material, isLoose } = this.#meshes.add(node.name, data, surface, skin?.joints.length);
    const holder = origin.some(Boolean) && !skin ? this.addBare({ translation: origin }, place.inner) : place.inner;
    const part = this.#gltf.list('nodes')[holder];
    part.mesh = mesh;
    place.material = material;
    if (skin) this.#skinned.push({ node: holder, skin, origin, isLoose });
    if (morphs.length === 0) return;
    part.weights = differing(
      morphs.map((_, i) => morph?.values.weights[i] ?? 0),
      morphs.map(() => 0),
    );
    (this.places.get(morph?.holder ?? node) ?? place).morphed.push({ node: holder, count: morphs.length });
  }

  #addSkin({ node, skin, origin, isLoose }: Skinned): number {
    const binds = skin.bindPose?.values.inverseBinds ?? [];
    const given = isLoose ? [...skin.joints, null] : skin.joints;
    const matrices = new Float32Array(given.length * 16);
    const seen = new Set<number>();
    const joints = given.map((joint, index) => {
      const own = this.places.get(joint)?.inner;
      const matrix =
        own !== undefined && index * 16 < binds.length ? new Matrix4().fromArray(binds, index * 16) : new Matrix4();
      matrices.set(matrix.multiply(new Matrix4().makeTranslation(...origin)).elements, index * 16);
      for (let column = 0; column < 4; column++) matrices[index * 16 + column * 4 + 3] = Number(column === 3);
      // A joint that is gone leaves its vertices with the mesh, and none may be listed twice.
      const found = own === undefined || seen.has(own) ? this.addBare({ name: 'joint' }, own ?? node) : own;
      seen.add(found);
      return found;
    });
    this.needsRoot ||= joints.some((joint) => this.topOf(joint) !== this.topOf(joints[0]));
    return this.#gltf.add('skins', { joints, inverseBindMatrices: this.#gltf.accessor(matrices, 16) });
  }
}
