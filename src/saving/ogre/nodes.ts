import { TrackingCamera } from '../../cameras/components.ts';
import { decompose } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { remember } from '../../files/remember.ts';
import type { Element } from '../../files/xml.ts';
import { ROTATION, SCALE, SHEAR } from '../../kernels/layout.ts';
import { Body } from '../../physics/components/index.ts';
import { Camera, Mesh } from '../../scene/components.ts';
import { posedGeometry } from '../../scene/deform.ts';
import { withoutShear } from '../gltf/shear.ts';
import type { Warn } from '../host.ts';
import { punctualLight } from '../lights.ts';
import type { Item } from '../meshes/contents.ts';
import { withPose } from '../meshes/flat.ts';
import { physicsOf } from '../physics.ts';
import { cameraElement, lightElement, userDataElement } from './fittings.ts';
import type { MaterialScript } from './materials.ts';
import type { MeshFiles } from './meshes.ts';
import { physicsElements } from './physics.ts';
import { element, rotation, vector } from './xml.ts';

/** Makes the `node` elements of a scene. */
export class SceneTree {
  readonly top = element('nodes');
  readonly #roots: ReadonlySet<Node>;
  readonly #meshes: MeshFiles;
  readonly #materials: MaterialScript;
  readonly #warn: Warn;
  /** OGRE refuses a name that is taken. */
  readonly #names = new Map<Node, string>();
  readonly #holders = new Map<Item | undefined, { element: Element; isInBody: boolean }>();

  /** `roots` are the nodes above `items` that the scene itself stands for. */
  constructor(
    items: readonly Item[],
    roots: ReadonlySet<Node>,
    meshes: MeshFiles,
    materials: MaterialScript,
    warn: Warn,
  ) {
    this.#roots = roots;
    this.#meshes = meshes;
    this.#materials = materials;
    this.#warn = warn;
    const taken = new Set<string>();
    const counts = new Map<string, { last: number }>();
    for (const { node } of items) {
      const stem = node.name || 'node';
      const count = remember(counts, stem, () => ({ last: 1 }));
      let name = stem;
      while (taken.has(name)) name = `${stem}.${++count.last}`;
      taken.add(name);
      this.#names.set(node, name);
    }
    for (const item of items) this.#add(item);
  }

  #add(item: Item): void {
    const { node, parent, dress, mesh } = item;
    const name = this.#names.get(node) as string;
    const above = this.#holders.get(parent) ?? { element: this.top, isInBody: false };
    const local = !parent && node.parent ? decompose(node.worldMatrix) : Array.from(node.store.localOf(node));
    const isSheared = local.slice(SHEAR).some(Boolean);
    const outer = element(
      'node',
      { name, label: name === node.name ? undefined : node.name, visible: node.visible && undefined },
      vector('position', local, 0),
      rotation(local.slice(ROTATION)),
      isSheared ? undefined : vector('scale', local.slice(SCALE), 1),
    );
    above.element.children.push(outer);
    const tracking = node.has(Camera) ? node.get(TrackingCamera) : undefined;
    const nodeName = tracking?.target && this.#names.get(tracking.target);
    if (tracking && nodeName)
      outer.children.push(element('trackTarget', { nodeName }, vector('offset', tracking.offset, 0)));
    const data = userDataElement(node.properties);
    if (data) outer.children.push(data);
    let inner = outer;
    if (isSheared) {
      const pieces = withoutShear(local.slice(SCALE));
      inner = element('node', {}, rotation(pieces.inner));
      outer.children.push(element('node', {}, rotation(pieces.outer), vector('scale', pieces.scale, 1), inner));
    }
    // OGRE hides things, not nodes.
    const visible = dress.shown ? undefined : false;
    const [light, camera] = [punctualLight(node, this.#warn), node.get(Camera)];
    if (mesh) inner.children.push(this.#entityOf(node, mesh, name, visible));
    if (light) inner.children.push(lightElement(name, light, visible));
    if (camera) inner.children.push(cameraElement(name, camera));
    const values = physicsOf(node, (other) => this.#names.has(other) || this.#roots.has(other), this.#warn);
    if (values) {
      const physics = physicsElements(node, values, above.isInBody, mesh !== undefined, {
        node: (other) => this.#names.get(other),
        geometry: (geometry) => this.#meshes.add(geometry.values, node.name).reference,
      });
      inner.children.push(...physics);
    }
    // As the reader will see it: a static body that is in no other gets its `Body` only at the end.
    const isInBody = above.isInBody || (node.get(Body)?.type ?? 'static') !== 'static';
    this.#holders.set(item, { element: inner, isInBody });
  }

  #entityOf(node: Node, { geometry, surface }: NonNullable<Item['mesh']>, name: string, visible?: false): Element {
    const posed = posedGeometry(node, geometry, false);
    const data = posed === geometry ? geometry.values : withPose(geometry.values, posed.values.positions);
    const material = this.#materials.nameOf(surface, data.colors !== undefined);
    const file = this.#meshes.add(data, node.name, material);
    const { castShadow, receiveShadow } = node.get(Mesh) ?? Mesh.schema.defaults;
    return element('entity', {
      name,
      meshFile: file.reference,
      material: file.material === material ? undefined : material,
      visible,
      castShadows: castShadow && undefined,
      receiveShadows: receiveShadow && undefined,
    });
  }
}
