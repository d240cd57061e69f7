import { Vector3 } from 'three';
import { aim } from '../../core/math.ts';
import type { Motion } from '../curves/baker.ts';
import { POSE_SIZE, poseTargets, transformOfPose } from '../curves/pose.ts';
import type { ModelBuilder } from '../model-builder.ts';
import { worldMatrices } from '../phong/lights.ts';
import { remember } from '../remember.ts';
import type { FbxDocument, FbxObject } from './document.ts';
import { fittingOf, levelsOf } from './fittings.ts';
import { Meshes } from './meshes.ts';
import type { Signal } from './signals.ts';
import type { Take } from './takes.ts';
import { Placement, unevenlyScaledBy } from './transforms.ts';

/** The editor's own views, which old files list among the models. */
const isEditorView = ({ type, name }: FbxObject): boolean =>
  type === 'CameraSwitcher' || (type === 'Camera' && /^Producer /.test(name));

/** Adds a file's models as nodes, and says how a take moves them. */
export class Scene {
  readonly #builder: ModelBuilder;
  readonly #meshes: Meshes;
  readonly #takes: Take[];
  readonly #unevenlyScaled: Set<FbxObject>;
  readonly #children = new Map<FbxObject | undefined, FbxObject[]>();
  readonly #placed = new Map<FbxObject, { node: number; placement: Placement }>();
  readonly #aimed: { node: number; target: FbxObject }[] = [];

  /** `up` is in the file's axes. */
  constructor(document: FbxDocument, builder: ModelBuilder, takes: Take[], up: Vector3) {
    this.#builder = builder;
    this.#meshes = new Meshes(document, builder);
    this.#takes = takes;
    this.#unevenlyScaled = unevenlyScaledBy(takes);
    const models = document.all('Model');
    for (const model of models) {
      const parent = model.outputs.find(({ object, property }) => object.kind === 'Model' && !property);
      remember(this.#children, parent?.object, () => []).push(model);
    }
    for (const model of this.#children.get(undefined) ?? []) this.#add(model, -1, undefined);
    const stray = models.find((model) => !this.#placed.has(model) && !isEditorView(model));
    if (stray) throw builder.faults.malformed(stray.place, 'its parents form a circle');
    this.#meshes.bindSkins((bone) => this.#placed.get(bone)?.node ?? 0);
    this.#aim(up);
  }

  motions(take: Take): Motion[] {
    const motions: Motion[] = [];
    const add = ({ curves, at }: Signal<ArrayLike<number>>, targets: Motion['targets']) =>
      motions.push({ curves, targets, sample: (time, out) => out.set(at(time)) });
    for (const { node, placement } of this.#placed.values()) {
      const poses = placement.mayMoveIn(take) ? placement.poses(take) : undefined;
      if (!poses?.isDriven) continue;
      const rest = placement.poses().at(0);
      const own = poseTargets([node], rest.subarray(-POSE_SIZE));
      add(poses, placement.isSplit ? [...poseTargets([node - 1], rest), ...own] : own);
    }
    for (const [shapes, nodes] of this.#meshes.morphed) {
      const weights = shapes.weights(take);
      if (weights.isDriven) add(weights, [{ nodes, property: 'weights', rest: shapes.weights().at(0) }]);
    }
    return motions;
  }

  #add(model: FbxObject, parent: number, above: Placement | undefined): void {
    const builder = this.#builder;
    const { name, place, properties } = model;
    const children = this.#children.get(model) ?? [];
    if (isEditorView(model) && children.length === 0 && model.outputs.length === 0) return;
    const placement = new Placement(model, above, this.#unevenlyScaled);
    const poses = placement.poses().at(0);
    const holder = placement.isSplit
      ? builder.addNode({ name: `${name} unscaled`, parent, ...transformOfPose(poses) }, place)
      : parent;
    const details = {
      visible: this.#isShown(model),
      properties: properties.custom(),
      lod: levelsOf(model, children.length),
    };
    const node = builder.addNode(
      { name, parent: holder, ...transformOfPose(poses.subarray(-POSE_SIZE)), ...details },
      place,
    );
    this.#placed.set(model, { node, placement });
    this.#meshes.add(model, node);
    const fitting = isEditorView(model) ? undefined : fittingOf(model);
    const target = model.inputs.find(({ property }) => property === 'LookAtProperty')?.object;
    if (fitting) {
      const turned = builder.addNode({ name, parent: node, ...fitting }, place);
      if (target) this.#aimed.push({ node: turned, target });
    }
    for (const child of children) this.#add(child, node, placement);
  }

  /** Clips cannot show a node, so one that a take would show is never hidden. */
  #isShown(model: FbxObject): boolean {
    if (model.properties.number('Visibility') !== 0) return true;
    const tracks = this.#takes.flatMap(({ layers }) =>
      layers.map((layer) => layer.tracks.get(model)?.get('Visibility')),
    );
    return tracks.some((track) => typeof track?.[0] === 'object' && Array.from(track[0].values).some(Boolean));
  }

  /** Turns the cameras and lights that have a target to face it. */
  #aim(up: Vector3): void {
    const { model } = this.#builder;
    const worlds = this.#aimed.length > 0 ? worldMatrices(model) : [];
    for (const { node, target } of this.#aimed) {
      const world = worlds[this.#placed.get(target)?.node ?? -1];
      const toLocal = worlds[model.nodes[node].parent].clone().invert();
      if (!world || toLocal.determinant() === 0) continue;
      const point = new Vector3().setFromMatrixPosition(world).applyMatrix4(toLocal);
      const rotation = aim(new Vector3(), point, up.clone().transformDirection(toLocal));
      if (rotation.every(Number.isFinite)) model.nodes[node].rotation = [...rotation];
    }
  }
}
