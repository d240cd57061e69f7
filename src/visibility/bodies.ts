import type { Cell } from '../animation/mixer.ts';
import type { Palette } from '../animation/poses.ts';
import { morphMargin, type Reach } from '../animation/reach.ts';
import type { Rig } from '../animation/rig.ts';
import { Rigs } from '../animation/rigs.ts';
import { Skeleton } from '../animation/skeleton.ts';
import { emptyBox } from '../core/affine.ts';
import type { Clock } from '../core/clock.ts';
import { Change, type Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { OwnFields } from '../core/overrides.ts';
import { IDENTITY_LOCAL } from '../core/tree.ts';
import type { World } from '../core/world.ts';
import { type Extents, encloseHeld, encloseLoose, extentsOf, morphReach } from '../geometry/deform.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { bindRowsOf, deformersOf, type SkinValues } from '../scene/deform.ts';
import { Dent } from '../scene/feel.ts';
import { BindPose } from '../scene/skin.ts';
import { HeldSkin } from './held-skin.ts';
import type { Shapes } from './shapes.ts';

/** A skin as some meshes see it. The parts of one character share theirs. */
interface Skinning {
  /** The node in whose space the palette is. */
  readonly frame: Node;
  readonly values: SkinValues;
  readonly source: Skeleton | HeldSkin;
  readonly bodies: Set<Body>;
  /** The indices of the nodes that a held skin follows. */
  readonly watched: readonly number[];
}

const NO_WEIGHTS: readonly number[] = [];
const UNWATCHED: readonly Skinning[] = [];
const POSED = Change.Position | Change.Rotation | Change.Scale;

/** Makes the error of every level too large, since a dent needs all the vertices. */
const FULL_DETAIL = 1e12;

/** A mesh that is skinned, morphed or dented. */
export class Body {
  readonly slot: number;
  /** Its own row among the shapes, whose box holds it in any pose that it may now take. */
  readonly row: number;
  skinning: Skinning | null = null;
  reach: Reach | null = null;
  /** How far its morphs may move a vertex. */
  margin = 0;
  weights: readonly number[] = NO_WEIGHTS;
  /** How far its `Dent` and its material push, or null. */
  dent: number | null = null;
  /** The most that its joints scale it by. */
  stretch = 1;
  /** Where clips drive its weights. */
  morphing: { rig: Rig; cell: Cell; clock: Clock } | null = null;

  constructor(slot: number, row: number) {
    this.slot = slot;
    this.row = row;
  }

  /** `tolerance` is how far a vertex may be from its true place, in the mesh's units. */
  palette(tolerance: number): Palette | null {
    const source = this.skinning?.source;
    return source instanceof Skeleton ? source.palette(tolerance, this.reach as Reach) : (source?.palette ?? null);
  }

  /** Good until the next pose is worked out. */
  weightsNow(): ArrayLike<number> {
    const { morphing } = this;
    return morphing ? morphing.rig.weightsOf(morphing.cell, morphing.clock.time) : this.weights;
  }
}

/** Keeps the boxes and palettes of the slots that deform. */
export class Bodies {
  readonly #world: World;
  readonly #shapes: Shapes;
  readonly #geometries: readonly (Geometry | null)[];
  /** By slot. */
  readonly #bodies: (Body | undefined)[] = [];
  readonly #skinnings = new Map<Node, Skinning[]>();
  /** By node index. */
  readonly #watchers: (readonly Skinning[])[] = [];
  readonly #moved = new Set<Skinning>();
  /** The skinnings made in this update. Older ones may have gone out of date with what restyled their slots. */
  readonly #fresh = new Set<Skinning>();
  /** Those with a joint that has been destroyed, which an undo may bring back. */
  readonly #incomplete = new Set<Skinning>();
  #ownVersion = 0;
  size = 0;

  constructor(world: World, shapes: Shapes, geometries: readonly (Geometry | null)[]) {
    this.#world = world;
    this.#shapes = shapes;
    this.#geometries = geometries;
  }

  get #rigs(): Rigs | null {
    const { driver } = this.#world.store;
    return driver instanceof Rigs ? driver : null;
  }

  /** Rises whenever any pose may have changed, which the journal does not say. */
  get version(): number {
    return this.size > 0 ? this.#ownVersion + (this.#rigs?.version ?? 0) : 0;
  }

  get(slot: number): Body | undefined {
    return slot < this.#bodies.length ? this.#bodies[slot] : undefined;
  }

  /** Notes the held skins whose joints have moved, and calls `rebind` for the slots that need `assign`. */
  read(changes: Changes, rebind: (slot: number) => void): void {
    const { bits, indices, count, editedAssets } = changes;
    if (this.#fresh.size > 0) this.#fresh.clear();
    if (this.size === 0) return;
    const all = ({ bodies }: Skinning): void => {
      for (const { slot } of bodies) rebind(slot);
    };
    for (let i = 0; i < count; i++) {
      const index = indices[i];
      const body = this.get(index);
      // A part that has moved against its holder can no longer share the holder's palette.
      if (body?.skinning && body.skinning.frame.index !== index && this.#movedItself(index, bits[index])) rebind(index);
      if (index >= this.#watchers.length) continue;
      for (const skinning of this.#watchers[index]) {
        if (bits[index] & Change.Vacated) all(skinning);
        else if (bits[index] & Change.Moved) this.#moved.add(skinning);
      }
    }
    const revived = (skinning: Skinning): boolean =>
      skinning.source instanceof HeldSkin && this.#watchedBy(skinning).length > skinning.watched.length;
    for (const skinning of this.#incomplete) if (revived(skinning)) all(skinning);
    for (const asset of editedAssets.keys()) {
      if (!(asset instanceof BindPose)) continue;
      for (const skinning of [...this.#skinnings.values()].flat())
        if (skinning.values.bindPose === asset) all(skinning);
    }
  }

  #movedItself(index: number, bits: number): boolean {
    const { nodes, overrides } = this.#world.store;
    return (bits & POSED) !== 0 || (overrides.byType.get(OwnFields)?.has(nodes[index] as Node) ?? false);
  }

  /** Looks at a slot afresh, whose material moves vertices by up to `pushed`. Returns its body, if it deforms. */
  assign(slot: number, pushed: number): Body | undefined {
    const node = this.#world.store.nodes[slot];
    const geometry = this.#geometries[slot];
    const { skin, morph } = node && geometry ? deformersOf(node, geometry.values, true) : { skin: null, morph: null };
    let body = this.get(slot);
    const dent = node?.drawn(Dent);
    if (!node || !geometry || !(skin || morph || dent || pushed > 0)) {
      if (body) this.#remove(body);
      return undefined;
    }
    body ??= this.#add(slot);
    body.dent = dent || pushed > 0 ? pushed + Math.hypot(...(dent?.push ?? [])) : null;
    const extents = extentsOf(geometry.values);
    const rig = morph ? this.#rigs?.morphing(morph.holder) : undefined;
    const cell = morph ? rig?.morphs.get(morph.holder) : undefined;
    body.weights = morph?.values.weights ?? NO_WEIGHTS;
    body.morphing = rig && cell ? { rig, cell, clock: (this.#rigs as Rigs).clock } : null;
    body.margin =
      rig && cell ? morphMargin(cell, rig.mixer, extents.morphRadii) : morphReach(extents.morphRadii, body.weights);
    const skinning = skin && this.#skinningFor(this.#sitsOn(node, skin.holder) ? skin.holder : node, skin.values);
    skinning?.bodies.add(body);
    if (skinning !== body.skinning) this.#leave(body);
    body.skinning = skinning;
    this.#measure(body, extents);
    this.#ownVersion++;
    return body;
  }

  #sitsOn(node: Node, holder: Node): boolean {
    const { store } = node;
    if (node === holder || store.overrides.get(node, OwnFields) || this.#rigs?.claiming(node).length) return false;
    return store.restLocalOf(node).every((value, i) => value === IDENTITY_LOCAL[i]);
  }

  #watchedBy({ frame, values }: Pick<Skinning, 'frame' | 'values'>): number[] {
    return [frame, ...values.joints].flatMap((node) => (node?.alive && node.world === frame.world ? node.index : []));
  }

  #skinningFor(frame: Node, values: SkinValues): Skinning {
    const others = this.#skinnings.get(frame) ?? [];
    const holds = ({ source }: Skinning): boolean =>
      source instanceof Skeleton && source.current && source.bones.binds === bindRowsOf(values);
    const known = others.find((other) => other.values === values && (this.#fresh.has(other) || holds(other)));
    if (known) return known;
    const rigs = this.#rigs;
    const source = (rigs && Skeleton.of(rigs, frame, values)) ?? new HeldSkin(frame, values);
    const watched = source instanceof HeldSkin ? this.#watchedBy({ frame, values }) : [];
    const skinning: Skinning = { frame, values, source, bodies: new Set(), watched };
    this.#skinnings.set(frame, [...others, skinning]);
    this.#fresh.add(skinning);
    for (const index of watched) {
      while (this.#watchers.length <= index) this.#watchers.push(UNWATCHED);
      this.#watchers[index] = [...this.#watchers[index], skinning];
    }
    if (source instanceof Skeleton) source.rig.users.add(frame);
    else if (watched.length <= values.joints.length) this.#incomplete.add(skinning);
    this.#follow(skinning);
    return skinning;
  }

  #follow({ source, values }: Skinning): void {
    if (source instanceof Skeleton) return;
    const rigs = this.#rigs;
    for (const joint of rigs?.all.size ? values.joints : []) if (joint?.alive) rigs?.keepAwake(joint);
    source.follow();
  }

  /** Brings the held skins that `read` noted up to date, and calls `place` for each slot whose box that changes. */
  follow(place: (slot: number) => void): void {
    if (this.#moved.size === 0) return;
    for (const skinning of this.#moved) {
      this.#follow(skinning);
      for (const body of skinning.bodies) {
        this.#measure(body, extentsOf((this.#geometries[body.slot] as Geometry).values));
        place(body.slot);
      }
    }
    this.#moved.clear();
    this.#ownVersion++;
  }

  #measure(body: Body, extents: Extents): void {
    const { skinning, margin } = body;
    const source = skinning?.source;
    body.reach = source instanceof Skeleton ? source.reach(extents.jointBoxes, margin) : null;
    const box = body.reach?.box.slice() ?? emptyBox();
    const held =
      source instanceof HeldSkin ? encloseHeld(extents, source.palette.rows, margin, box) : body.reach?.stretch;
    body.stretch = Math.max(held ?? 0, encloseLoose(extents, skinning?.values.joints.length ?? 0, margin, box)) || 1;
    if (body.dent) for (let i = 0; i < 6; i++) box[i] += i < 3 ? -body.dent : body.dent;
    const stretch = body.dent === null ? body.stretch : FULL_DETAIL;
    this.#shapes.write(body.row, this.#geometries[body.slot] as Geometry, box, stretch);
  }

  #leave(body: Body): void {
    const { skinning } = body;
    body.skinning = null;
    if (!skinning?.bodies.delete(body) || skinning.bodies.size > 0) return;
    const others = this.#skinnings.get(skinning.frame)?.filter((other) => other !== skinning) ?? [];
    if (others.length > 0) this.#skinnings.set(skinning.frame, others);
    else this.#skinnings.delete(skinning.frame);
    for (const set of [this.#moved, this.#fresh, this.#incomplete]) set.delete(skinning);
    for (const index of skinning.watched)
      this.#watchers[index] = this.#watchers[index].filter((other) => other !== skinning);
  }

  #add(slot: number): Body {
    while (this.#bodies.length <= slot) this.#bodies.push(undefined);
    const body = new Body(slot, this.#shapes.takeRow());
    this.#bodies[slot] = body;
    this.size++;
    return body;
  }

  #remove(body: Body): void {
    this.#leave(body);
    this.#shapes.freeRow(body.row);
    this.#bodies[body.slot] = undefined;
    this.size--;
  }
}
