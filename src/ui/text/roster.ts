import type { ComponentType } from '../../core/component.ts';
import { Change, type Changes, type Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { InSector, Sector } from '../../scene/components.ts';
import { sectorOf } from '../../scene/sectors.ts';

/** A node with some component, as it is drawn. */
export interface Member<Values> {
  readonly node: Node;
  values: Values;
  matrix: number[];
  shown: boolean;
  sector: Node | null;
}

/** Follows the nodes that have one component. While there are none, it reads no journal. */
export class Roster<Values extends object> {
  /** In the order of their creation. */
  members: Member<Values>[] = [];
  readonly #world: World;
  readonly #type: ComponentType<Values>;
  readonly #byNode = new Map<Node, Member<Values>>();
  #cursor: Cursor | null = null;

  constructor(world: World, type: ComponentType<Values>) {
    this.#world = world;
    this.#type = type;
  }

  /** Returns whether any member may look different. */
  update(): boolean {
    const { components, overrides } = this.#world.store;
    if (!components.get(this.#type)?.size && !overrides.byType.has(this.#type)) {
      const had = this.members.length > 0;
      if (this.#cursor) this.close();
      return had;
    }
    this.#cursor ??= this.#world.cursor({ drawn: true, moves: true });
    const changes = this.#cursor.take();
    let changed = this.#enrol(changes);
    const regrouped =
      (changes.anyBits & (Change.Visible | Change.Parent)) !== 0 ||
      changes.components.has(Sector) ||
      changes.components.has(InSector);
    if (!regrouped && !(changes.anyBits & Change.Moved)) return changed;
    for (const member of this.members) {
      const { node } = member;
      const moved = changes.bits[node.index] & Change.Moved;
      if (moved) member.matrix = node.drawnMatrix;
      if (regrouped) Object.assign(member, { shown: node.shown, sector: sectorOf(node) });
      changed ||= regrouped || moved > 0;
    }
    return changed;
  }

  #enrol(changes: Changes): boolean {
    const byNode = this.#byNode;
    let [edited, renewed] = [false, false];
    const read = (node: Node, isNew: boolean): void => {
      const [values, known] = [node.drawn(this.#type), byNode.get(node)];
      if (!values && !known) return;
      edited = true;
      if (values && known && !isNew) known.values = values;
      else if (values)
        byNode.set(node, { node, values, matrix: node.drawnMatrix, shown: node.shown, sector: sectorOf(node) });
      else byNode.delete(node);
      renewed ||= byNode.get(node) !== known;
    };
    if (changes.anyBits & Change.Vacated)
      for (const { node } of this.members) if (!node.alive) renewed = byNode.delete(node);
    if (changes.anyBits & Change.Created)
      changes.forEachNode((node, bits) => bits & Change.Created && read(node, true));
    for (const node of changes.components.get(this.#type)?.keys() ?? []) read(node, false);
    if (renewed) this.members = [...byNode.values()].sort((a, b) => a.node.serial - b.node.serial);
    return edited || renewed;
  }

  close(): void {
    this.#cursor?.close();
    this.#cursor = null;
    this.#byNode.clear();
    this.members = [];
  }
}
