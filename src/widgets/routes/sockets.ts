// The rows of a node's card: which ports it has, and which of them come first.

import { Behaviors } from '../../behavior/behavior.ts';
import { Routes } from '../../behavior/components/routes.ts';
import { eventsOf, findPort, OWN_PORTS, type Port, type Vocabulary } from '../../behavior/graph/ports.ts';
import type { ComponentType } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import type { Node } from '../../core/node.ts';
import { Components } from '../../core/plugin.ts';
import { PHRASES, phraseFor, type Side } from './phrases.ts';

/** One port of one node. */
export interface Socket {
  readonly node: Node;
  /** As a route names it. */
  readonly path: string;
  readonly label: string;
  readonly takes: boolean;
  readonly gives: boolean;
  /** Null where a route names a port that is not there. */
  readonly port: Port | null;
}

/** The paths of a node at which the routes on show start and end. */
export interface Wired {
  readonly outputs: ReadonlySet<string>;
  readonly inputs: ReadonlySet<string>;
}

const MATERIAL_PORTS = ['material.color', 'material.emissive', 'material.opacity'];
/** Nothing that a person would wire gives or takes these. */
const UNWIRED_KINDS = ['asset', 'bytes', 'map', 'node'];

/** It needs no `behavior()`, since a world may get its first route here. */
export function vocabularyOf(engine: CoreEngine): Vocabulary {
  return {
    typeNamed: (name) =>
      [...engine.world.store.components.keys(), ...engine.extensions(Components)].find(
        ({ schema }) => schema.name === name,
      ),
    extraPorts: (node, type) =>
      node.has(type)
        ? engine
            .extensions(Behaviors)
            .findLast(({ component }) => component === type)
            ?.ports?.(node)
        : undefined,
  };
}

function typesOf(node: Node): ComponentType[] {
  const types = [...node.world.store.components.keys()].filter((type) => type !== Routes && node.has(type));
  return types.sort((a, b) => a.schema.name.localeCompare(b.schema.name));
}

export function socketAt(node: Node, path: string, vocabulary: Vocabulary, wired?: Wired): Socket {
  let port: Port | null = null;
  try {
    port = findPort(node, path, vocabulary);
  } catch {
    // Its card says so, and the route can be removed there.
  }
  const phrase = port?.steps.length === 0 && phraseFor(port.type?.schema.name, port.key);
  const [side, label]: readonly [Side, string] = phrase || [port?.field.kind === 'pulse' ? 'in' : 'both', path];
  const [takes, gives] = [side !== 'out' || !!wired?.inputs.has(path), side !== 'in' || !!wired?.outputs.has(path)];
  return { node, path, label, takes, gives, port };
}

/** The useful and the wired ones, and with `unfolded` all the rest after them. */
export function socketsOf(node: Node, vocabulary: Vocabulary, wired: Wired, unfolded: boolean): Socket[] {
  const types = typesOf(node);
  const pathsOf = (type: ComponentType, keys: Iterable<string>): string[] =>
    [...keys].map((key) => `${type.schema.name}.${key}`);
  const useful = types.flatMap((type) => pathsOf(type, Object.keys(PHRASES.get(type.schema.name) ?? {})));
  const first = new Set([...useful, ...wired.inputs, ...wired.outputs, 'visible']);
  const rest = (): string[] => [
    ...OWN_PORTS.keys(),
    ...MATERIAL_PORTS,
    ...types.flatMap((type) =>
      pathsOf(type, [
        ...Object.keys(eventsOf(type)),
        ...(vocabulary.extraPorts(node, type)?.keys() ?? []),
        ...type.schema.fields.keys(),
      ]),
    ),
  ];
  return [...new Set([...first, ...(unfolded ? rest() : [])])]
    .map((path) => socketAt(node, path, vocabulary, wired))
    .filter(({ path, port }) => first.has(path) || (port && !UNWIRED_KINDS.includes(port.field.kind)));
}
