// Applies what a `Recorder` has taken.
import { Animator } from '../../animation/animator.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { EventType, WorldEvent } from '../../core/events.ts';
import type { Node } from '../../core/node.ts';
import { OwnFields } from '../../core/overrides.ts';
import { Components, type Plugin } from '../../core/plugin.ts';
import { SharedModel } from '../../files/model.ts';
import { LOCAL, POSITION, SCALE } from '../../kernels/layout.ts';
import { applyNodes, type Target } from '../../net/apply.ts';
import { MOTION } from '../../net/patch.ts';
import { type Finding, type Naming, parseValue, readFields, writeValue } from '../../net/values.ts';
import { vocabularyOf } from '../../saving/world/vocabulary.ts';
import type { DrawnPatch, RelayedEvent } from './protocol.ts';

/** A model's root is sent with what its clips need of the file. */
export const sharedModels: Plugin = { name: 'shared models', setup: (context) => context.add(Components, SharedModel) };

/** All but its assets, which `finding` must have already. `handles` is kept for the patches that follow. */
export function applyDrawn(engine: CoreEngine, patch: DrawnPatch, finding: Finding, handles: Node[] = []): void {
  if (patch.gone?.length || patch.nodes?.length || patch.overrides?.length)
    applyRecords(engine, patch, finding, handles);
  const { store } = engine.world;
  const { moved = [], poses = [], displaced = [], displacements = [] } = patch;
  for (let i = 0; i < moved.length; i++) {
    const node = handles[moved[i]];
    if (!node?.alive) continue;
    const row = store.editLocal(node, MOTION) + POSITION;
    const locals = store.tree.locals.data;
    for (let k = 0; k < SCALE; k++) locals[row + k] = poses[i * SCALE + k];
  }
  const local = new Array<number>(LOCAL);
  for (let i = 0; 2 * i < displaced.length; i++) {
    const node = handles[displaced[2 * i]];
    for (let k = 0; k < LOCAL; k++) local[k] = displacements[i * LOCAL + k];
    if (!node?.alive) continue;
    // A skin is otherwise drawn straight from its clips.
    store.driver?.editing(node);
    store.tree.overridePose(node.index, local, displaced[2 * i + 1]);
  }
}

function applyRecords(engine: CoreEngine, patch: DrawnPatch, finding: Finding, handles: Node[]): void {
  const { world } = engine;
  const types = vocabularyOf(engine).components;
  const fault = (name: string, error: unknown): void => {
    // A script's own bookkeeping, which no plugin has added, draws nothing.
    if (error instanceof CycloramaError && error.code === 'unknown-component') return;
    engine.reporter.warn('bad-component', `"${name}" is left out: ${messageOf(error)}`, 'cluster');
  };
  const target: Target = {
    ...{ world, types, node: (id) => finding.node(id), asset: (id) => finding.asset(id) },
    fault: (_, name, error) => fault(name, error),
    missing() {},
    meet(node, { handle }) {
      if (handle) handles[handle] = node;
      return false;
    },
  };
  applyNodes(patch, target);
  const name = Animator.schema.name;
  if (patch.nodes?.some(({ add, set }) => add?.[name] !== undefined || set?.[name])) {
    // A clip that ends puts back the fields that it found, and here those were the clip's own values.
    world.store.driver?.sync();
    applyNodes({ nodes: patch.nodes.flatMap(({ id, set }) => (set ? [{ id, set }] : [])) }, target);
  }
  for (const [id, name, plain] of patch.overrides ?? []) {
    const [node, type] = [world.byId(id), name === OwnFields.schema.name ? OwnFields : types.get(name)];
    if (!node || !type) continue;
    try {
      const values = plain && type.schema.merge({}, readFields(type.schema.fields, plain, finding, name) as never);
      world.store.overrides.put(node, type, values ?? undefined);
    } catch (error) {
      fault(name, error);
    }
  }
}

export function writeEvent({ type, value, node }: WorldEvent, naming: Naming): RelayedEvent {
  return { name: type.name, node: node?.id, value: writeValue(type.payload, value, naming) };
}

/** Queues those whose types are known here, and returns how many that is. */
export function emitEvents(engine: CoreEngine, events: readonly RelayedEvent[], finding: Finding): number {
  if (events.length === 0) return 0;
  const { world } = engine;
  const ofComponents = engine
    .extensions(Components)
    .flatMap((type) => Object.values((type as { events?: object }).events ?? {}));
  const types: EventType<unknown, never>[] = [...world.events.listened, ...ofComponents];
  let count = 0;
  for (const { name, node, value } of events) {
    const type = types.find((one) => one.name === name);
    if (!type) continue;
    try {
      const read = parseValue(type.payload, value, finding, name);
      world.events.emit(type, read as never, (node === undefined ? null : finding.node(node)) ?? null);
      count++;
    } catch (error) {
      engine.reporter.error(error, 'cluster');
    }
  }
  return count;
}
