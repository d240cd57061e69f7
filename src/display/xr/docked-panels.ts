import { Matrix4, Quaternion, Vector3 } from 'three';
import { headingIn } from '../../cameras/controller.ts';
import type { CoreEngine } from '../../core/engine.ts';
import type { Node } from '../../core/node.ts';
import { OwnFields } from '../../core/overrides.ts';
import { InSector } from '../../scene/components.ts';
import { drawnMatrixOf } from '../../scene/placement.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Panel } from '../../ui/panels/components.ts';
import { Panels } from '../../ui/panels/service.ts';

/** In metres of the room: how far off they hang, how far their tops are above the eyes, and the gap between two. */
const [DISTANCE, ABOVE, GAP] = [1, 0.1, 0.04];
/** How large they are beside a panel in the world, whose metre is 500 pixels. */
const [SIZE, PIXELS_A_METRE] = [0.62, 500];
/** The angle to either side of ahead that is kept clear. */
const CLEAR = 0.3;

interface Docked {
  /** In the room. */
  pose: Matrix4;
  /** What was last laid over its node, and in which space. */
  written: { position: readonly number[]; space: Matrix4 } | null;
  readonly side: number;
  readonly angle: number;
  readonly undo: () => void;
}

/** Returns what puts a node's overrides back as they are now. */
function keepOverrides(node: Node): () => void {
  const { overrides } = node.store;
  const kept = [OwnFields, Panel, InSector].map((type) => [type, overrides.get(node, type as typeof Panel)] as const);
  return () => {
    for (const [type, values] of node.alive ? kept : []) overrides.put(node, type as typeof Panel, values);
  };
}

/** A headset has no page. Panels that would lie on it hang around the wearer instead, and go along with the room. It is all private. */
export class DockedPanels {
  readonly #engine: CoreEngine;
  readonly #docked = new Map<Node, Docked>();
  #auto: { panels: Panels; before: Panels['auto'] } | undefined;

  constructor(engine: CoreEngine) {
    this.#engine = engine;
  }

  update(rig: Node, head: Node): void {
    const panels = this.#engine.extensions(Panels).at(-1);
    if (!panels) return;
    if (panels !== this.#auto?.panels) {
      this.#auto = { panels, before: panels.auto };
      panels.auto = 'world';
    }
    for (const [node, { undo }] of this.#docked) if (!(node.alive && node.shown) && this.#docked.delete(node)) undo();
    for (const node of this.#engine.world.queryDrawn(Panel)) {
      const { show } = node.drawn(Panel) ?? Panel.schema.defaults;
      const hasNoPlace = show === 'page' || (show === 'auto' && node.drawnMatrix.slice(12, 15).every((at) => at === 0));
      if (hasNoPlace && node.shown && !this.#docked.has(node)) this.#dock(node, head);
    }
    for (const [node, docked] of this.#docked) this.#carry(node, docked, rig);
  }

  #dock(node: Node, head: Node): void {
    const { dock, width } = node.drawn(Panel) ?? Panel.schema.defaults;
    const side = dock === 'center' ? 0 : dock.endsWith('left') ? 1 : -1;
    const angle = ((width * SIZE) / PIXELS_A_METRE + GAP) / DISTANCE;
    const others = [...this.#docked.values()].filter((other) => other.side === side);
    const taken = others.reduce((sum, other) => sum + other.angle, 0);
    const bearing = side * (CLEAR + taken + angle / 2);
    // Those in the middle lie one before another, as dialogs do.
    const distance = side ? DISTANCE : Math.max(DISTANCE - GAP * (others.length + 1), DISTANCE / 2);
    const pose = new Matrix4()
      .makeRotationY(headingIn(new Matrix4().fromArray(head.matrix)) + bearing)
      .setPosition(...head.position)
      .multiply(new Matrix4().makeScale(SIZE, SIZE, SIZE).setPosition(0, ABOVE, -distance));
    this.#docked.set(node, { pose, written: null, side, angle, undo: keepOverrides(node) });
    node.override(Panel, { show: 'world' });
  }

  #carry(node: Node, docked: Docked, rig: Node): void {
    const { written } = docked;
    const space = drawnMatrixOf(node.parent).invert().multiply(drawnMatrixOf(rig));
    const own = node.store.overrides.get(node, OwnFields);
    const wasMoved = !!written && own?.position !== written.position;
    if (written && wasMoved) {
      const local = drawnMatrixOf(node.parent).invert().multiply(drawnMatrixOf(node));
      docked.pose = written.space.clone().invert().multiply(local);
    }
    if (sectorOf(node) !== sectorOf(rig)) node.override(InSector, { sector: sectorOf(rig) });
    if (!wasMoved && written?.space.equals(space)) return;
    const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    space.clone().multiply(docked.pose).decompose(position, rotation, scale);
    if (!Number.isFinite(position.length() + rotation.length())) return;
    node.override({ position: position.toArray(), rotation: rotation.toArray(), scale: scale.toArray() });
    docked.written = { position: node.store.overrides.get(node, OwnFields)?.position ?? [], space };
  }

  close(): void {
    for (const { undo } of this.#docked.values()) undo();
    if (this.#auto) this.#auto.panels.auto = this.#auto.before;
  }
}
