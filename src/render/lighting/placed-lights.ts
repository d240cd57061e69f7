import { Matrix4, Vector3 } from 'three/webgpu';
import { Change, type Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { Light } from '../../scene/components.ts';
import { changesSectors } from '../../scene/restructuring.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { planesOf, rigidPose, type View } from '../../scene/view.ts';
import { type LightNeeds, needsOf } from './light-needs.ts';
import type { PlacedLight } from './shadow-views.ts';

type Warn = (code: string, message: string) => void;

/** The lights that shine, each with its pose, read again only when it changes. */
export class PlacedLights {
  /** Rises at each change. */
  version = 0;
  /** Rises when one comes, goes or is edited, but not when it only moves. */
  edits = 0;
  #needs = needsOf([]);
  /** The subtrees that any is limited to. */
  scopes: ReadonlySet<Node> = new Set();
  readonly #world: World;
  /** Null for one that is hidden, off or broken. */
  readonly #lights = new Map<Node, PlacedLight | null>();
  #ownDependOnViews = false;
  #fromSky: PlacedLight | null = null;

  constructor(world: World) {
    this.#world = world;
  }

  /** Whether any has a range or shadows, so that the views decide how it is used. */
  get dependOnViews(): boolean {
    return this.#ownDependOnViews || Boolean(this.#fromSky?.shadows);
  }

  get needs(): LightNeeds {
    const needs = this.#needs;
    return this.#fromSky?.shadows ? { ...needs, shadows: { ...needs.shadows, directional: true } } : needs;
  }

  /** Sets the one light that is not in the world. It comes first among its sector's. */
  shineFromSky(light: PlacedLight | null): void {
    this.#fromSky = light;
    this.version++;
    this.edits++;
  }

  get #all(): (PlacedLight | null)[] {
    return [this.#fromSky, ...this.#lights.values()];
  }

  update(changes: Changes, warn: Warn): void {
    const { bits, components } = changes;
    const isUnscoped = this.scopes.size > 0 && [...this.scopes].some(({ alive }) => !alive);
    const restructured = components.has(Light) || changesSectors(changes) || isUnscoped;
    const shining = (): number => [...this.#lights.values()].filter(Boolean).length;
    const before = restructured ? shining() : 0;
    if (restructured) this.#lights.clear();
    let changed = restructured;
    for (const node of restructured ? this.#world.queryDrawn(Light) : this.#lights.keys()) {
      if (!restructured && !(bits[node.index] & Change.Moved)) continue;
      this.#lights.set(node, place(node, warn));
      changed = true;
    }
    if (!changed) return;
    this.version++;
    if (restructured && (components.has(Light) || shining() !== before)) this.edits++;
    if (restructured) this.scopes = new Set([...this.#lights.values()].flatMap((light) => light?.scope ?? []));
    if (restructured) this.#needs = needsOf([...this.#lights.keys()].flatMap((node) => node.drawn(Light) ?? []));
    this.#ownDependOnViews = [...this.#lights.values()].some((light) => light && (light.shadows || light.range > 0));
  }

  /** How many sectors have a light that casts shadows. */
  get shadowedSectors(): number {
    return new Set(this.#all.flatMap((light) => (light?.shadows ? [light.sector] : []))).size;
  }

  /** The lights of a sector that may shine on anything in these views. */
  reaching(sector: Node | null, views: readonly View[]): PlacedLight[] {
    const frusta = views.map((view) => planesOf(view, [0, 0, 0]));
    const reaches = ({ type, range, position }: PlacedLight): boolean =>
      type === 'directional' ||
      range === 0 ||
      frusta.some((planes) => planes.every((plane) => plane.distanceToPoint(position) > -range));
    return this.#all.filter((light): light is PlacedLight => light?.sector === sector && reaches(light));
  }
}

function place(node: Node, warn: Warn): PlacedLight | null {
  const values = node.drawn(Light);
  const pose = rigidPose(node.drawnMatrix);
  if (!values || values.intensity === 0 || !node.shown || values.scope?.alive === false) return null;
  const aimless = values.type !== 'point' && pose.determinant() < 0.5;
  if (aimless || !pose.elements.every(Number.isFinite)) {
    warn('bad-transform', `light "${node.name || node.id}" is left out, as its transform is flat or not finite`);
    return null;
  }
  return {
    ...values,
    range: values.range * (values.attenuation ? new Matrix4().fromArray(node.drawnMatrix).getMaxScaleOnAxis() : 1),
    node,
    pose,
    sector: sectorOf(values.scope ?? node),
    position: new Vector3().setFromMatrixPosition(pose),
  };
}
