import type { Component, ComponentType } from '../../core/component.ts';
import type { EventType, WorldEvent } from '../../core/events.ts';
import { invalid } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { type SpawnOptions, World } from '../../core/world.ts';
import {
  Panel,
  PanelButton,
  PanelGroup,
  PanelImage,
  PanelInput,
  PanelList,
  PanelProgress,
  PanelSlider,
  PanelText,
  PanelToggle,
  PanelTree,
} from './components.ts';

type Fields<Type> = Type extends ComponentType<infer _Values, infer Input> ? Input : never;
/** A string is the label. */
type Labelled<Type> = Fields<Type> | string;
type Handler<Value> = (value: Value) => void;

export type PanelOptions = Fields<typeof Panel> &
  Pick<SpawnOptions, 'name' | 'parent' | 'position' | 'rotation' | 'scale' | 'visible'>;

/** Held by node, so that a handler goes with its widget. */
const handlers = new WeakMap<World, WeakMap<Node, Map<object, Handler<never>>>>();

function listen<Value>(node: Node, type: EventType<Value, never>, handler: Handler<Value>): void {
  const { world } = node;
  const byNode = handlers.get(world) ?? new WeakMap<Node, Map<object, Handler<never>>>();
  if (!handlers.has(world)) {
    handlers.set(world, byNode);
    const tell = ({ node, type, value }: WorldEvent): unknown => node && byNode.get(node)?.get(type)?.(value as never);
    for (const { events } of [PanelButton, PanelToggle, PanelSlider, PanelList, PanelTree, PanelInput])
      for (const one of Object.values(events)) world.events.on<unknown>(one, tell);
  }
  byNode.set(node, (byNode.get(node) ?? new Map()).set(type, handler));
}

const labelled = <Input>(given: Input | string): Input =>
  (typeof given === 'string' ? { label: given } : given) as Input;

/** Adds widgets below a node. Each is a node, named after its label, which the method returns. */
export class PanelBuilder {
  readonly node: Node;

  /** `node` has a `Panel` or a `PanelGroup`. */
  constructor(node: Node) {
    this.node = node;
  }

  #add<Value>(component: Component, ...heard: [EventType<Value, never>, Handler<Value> | undefined][]): Node {
    const { label = '' } = component.values as { label?: string };
    for (const [type, handler] of heard)
      if (handler !== undefined && typeof handler !== 'function') throw invalid(type.name, 'a function', handler);
    const node = this.node.world.spawn({ name: label, parent: this.node }, component);
    for (const [type, handler] of heard) if (handler) listen(node, type, handler);
    return node;
  }

  row(): PanelBuilder {
    return new PanelBuilder(this.#add(PanelGroup()));
  }

  column(): PanelBuilder {
    return new PanelBuilder(this.#add(PanelGroup({ direction: 'column' })));
  }

  text(fields: Fields<typeof PanelText> | string): Node {
    return this.#add(PanelText(typeof fields === 'string' ? { text: fields } : fields));
  }

  image(fields: Fields<typeof PanelImage>): Node {
    return this.#add(PanelImage(fields));
  }

  progress(fields: Labelled<typeof PanelProgress>): Node {
    return this.#add(PanelProgress(labelled(fields)));
  }

  button(fields: Labelled<typeof PanelButton>, pressed?: () => void): Node {
    return this.#add(PanelButton(labelled(fields)), [PanelButton.events.pressed, pressed]);
  }

  toggle(fields: Labelled<typeof PanelToggle>, changed?: Handler<boolean>): Node {
    return this.#add(PanelToggle(labelled(fields)), [PanelToggle.events.changed, changed]);
  }

  slider(fields: Labelled<typeof PanelSlider>, changed?: Handler<number>): Node {
    return this.#add(PanelSlider(labelled(fields)), [PanelSlider.events.changed, changed]);
  }

  list(fields: Fields<typeof PanelList>, changed?: Handler<string>): Node {
    return this.#add(PanelList(fields), [PanelList.events.changed, changed]);
  }

  tree(fields: Fields<typeof PanelTree>, changed?: Handler<string>): Node {
    return this.#add(PanelTree(fields), [PanelTree.events.changed, changed]);
  }

  input(fields: Labelled<typeof PanelInput>, changed?: Handler<string>, submitted?: Handler<string>): Node {
    const { events } = PanelInput;
    return this.#add(PanelInput(labelled(fields)), [events.changed, changed], [events.submitted, submitted]);
  }
}

/** Spawns a `Panel`, named after its title unless given a name. */
export function panel(world: World, options: PanelOptions = {}): PanelBuilder {
  if (!(world instanceof World)) throw invalid('panel', 'the world first', world);
  const { name, parent, position, rotation, scale, visible, ...fields } = options;
  const component = Panel(fields);
  const place = { name: name ?? component.values.title, parent, position, rotation, scale, visible };
  return new PanelBuilder(world.spawn(place, component));
}
