import { Lod, Mesh } from '../../scene/components.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Collider } from '../components/index.ts';
import { placementOf, sameStretch } from '../frames.ts';
import type { Kind } from './actor.ts';
import { assemble } from './assembly.ts';

/** A trigger or a barrier. Each is a body of its own, even below another. */
export const zone: Kind = {
  name: 'zone',
  components: [Collider],
  reads: [Collider, Mesh, Lod],
  wants: (node) => (node.get(Collider)?.role ?? 'solid') !== 'solid',
  build(build) {
    const { node, key, context } = build;
    const values = node.get(Collider) ?? Collider.schema.defaults;
    const role = values.role === 'trigger' ? 'trigger' : 'barrier';
    const isTrigger = role === 'trigger';
    const placement = placementOf(node);
    const assembly = assemble(build, [node], placement.stretch, isTrigger && values.shape === 'mesh');
    if (!assembly) return {};
    const { shape, anchor, parts, colliders } = assembly;
    // A kinematic sensor stays awake, and so finds bodies that sleep.
    const motion = isTrigger ? 'kinematic' : 'static';
    const surface = { materials: colliders, reports: isTrigger };
    const solid = build.own(
      context.space.addRigid(
        { key, node, motion, parts, anchor, sector: sectorOf(node), role, filter: values, surface },
        shape,
        placement,
        (settings) => {
          settings.mIsSensor = isTrigger;
        },
      ),
    );
    return {
      moved() {
        const now = placementOf(node);
        solid.place(now);
        return sameStretch(now.stretch, placement.stretch);
      },
    };
  },
};
