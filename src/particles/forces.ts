import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Weather } from '../nature/weather/components.ts';
import { ForceField, PhysicsSettings } from '../physics/components/bodies.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Wind, type WindValues, windIn } from '../scene/wind.ts';
import { PlacedField } from './fields.ts';

const isSameWind = (a?: WindValues | null, b?: WindValues | null): boolean =>
  a?.speed === b?.speed && a?.direction === b?.direction && a?.gusts === b?.gusts;

/** The world's gravity, winds and fields. */
export class Forces {
  gravity: Vec3 = [0, 0, 0];
  fields: readonly PlacedField[] = [];
  /** By sector. */
  winds = new Map<Node | null, WindValues | null>();
  /** Those that they come from. */
  nodes: readonly Node[] = [];

  /** Returns what has changed: whether gravity has, the sectors whose wind has, and the fields as they were and are. */
  read(world: World): { fell: boolean; blown: (Node | null)[]; fields: PlacedField[] } {
    const [blowers, blew] = [[...world.queryDrawn(Wind), ...world.queryDrawn(Weather)], this.winds];
    this.winds = new Map(blowers.map(sectorOf).map((sector) => [sector, windIn(world, sector, true)]));
    const blown = [...blew.keys(), ...this.winds.keys()].filter(
      (sector) => !isSameWind(blew.get(sector), this.winds.get(sector)),
    );
    const [settings, sources] = [world.query(PhysicsSettings), world.query(ForceField)];
    const { gravity } = settings.at(-1)?.get(PhysicsSettings) ?? PhysicsSettings.schema.defaults;
    const fell = gravity.some((value, axis) => value !== this.gravity[axis]);
    const old = new Map(this.fields.map((field) => [field.node, field]));
    const added: PlacedField[] = [];
    this.gravity = gravity;
    this.nodes = [...settings, ...sources, ...blowers];
    this.fields = sources.map((node) => {
      const [known, now] = [old.get(node), new PlacedField(node)];
      if (!known?.equals(now)) return added[added.push(now) - 1];
      old.delete(node);
      return known;
    });
    return { fell, blown, fields: [...old.values(), ...added] };
  }
}
