import { Animator } from '../../animation/animator.ts';
import type { Asset } from '../../core/asset.ts';
import type { ComponentType } from '../../core/component.ts';
import { CycloramaError } from '../../core/errors.ts';
import { invalid, type Json } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { quote } from '../../files/faults.ts';
import { Kept } from '../components.ts';
import type { Ids } from './ids.ts';
import { isObject, type JsonObject, objectAt } from './json.ts';
import { isUnavailable, type Library, type Placeable } from './library.ts';
import { placed, suggestion, wrongKey } from './problems.ts';
import { checked, readFields, type ValueReader } from './values.ts';

/** Gives the nodes of one instance of a world file their components, and keeps those that it cannot make. */
export class ComponentReader implements ValueReader {
  readonly now: number;
  readonly #library: Library;
  readonly #ids: Ids;
  #nearby: Placeable | undefined;

  constructor(library: Library, ids: Ids) {
    this.now = library.document.engine.clock.time;
    this.#library = library;
    this.#ids = ids;
  }

  /** Refuses a node's unknown keys. One that names a component has only been put in the wrong place. */
  checkKeys(json: JsonObject, known: readonly string[], path: string): void {
    for (const key in json) {
      if (known.includes(key)) continue;
      if (!this.#library.document.vocabulary.components.has(key)) throw wrongKey(path, key, known);
      const remedy = 'Put it inside "components".';
      throw new CycloramaError('unknown-field', `${quote(key)} is a component`, { place: path, remedy });
    }
  }

  read(node: Node, json: JsonObject, path: string, nearby: Placeable | undefined): void {
    this.#nearby = nearby;
    if (json.play !== undefined) {
      const track = json.play === true ? {} : typeof json.play === 'string' ? { name: json.play } : json.play;
      if (!isObject(track)) throw invalid(`${path}.play`, "a clip's name, true, or a track", track);
      const place = `${path}.play`;
      placed(place, `${place}.tracks[0]`, () => this.#setComponent(node, Animator, { tracks: [track] }, place));
    }
    const { components } = this.#library.document.vocabulary;
    const given = objectAt(json.components, `${path}.components`);
    for (const name in given) {
      const type = components.get(name);
      if (type) this.#setComponent(node, type, given[name], `${path}.components.${name}`);
      else {
        const remedy = suggestion(name, components.keys(), true) || 'Add its plugin.';
        this.#library.document.warn(
          'unknown-component',
          `The component ${quote(name)} is not known here. It is kept, but has no effect. ${remedy}`,
        );
        this.keep(node, 'components', { [name]: given[name] });
      }
    }
  }

  #setComponent(node: Node, type: ComponentType, json: Json, path: string): void {
    const { schema } = type;
    const { store } = node;
    if (json === null) {
      store.setComponent(node, type, undefined);
      return;
    }
    const base = node.get(type);
    try {
      const input = readFields(schema.fields, json, !base, this, path);
      store.setComponent(
        node,
        type,
        checked(json, path, () => schema.merge(base ?? schema.defaults, input as never, path)),
      );
    } catch (error) {
      if (!isUnavailable(error)) throw error;
      this.#library.warnKept('unknown-asset', error, `The ${schema.name}`);
      this.keep(node, 'components', { [schema.name]: json });
    }
  }

  keep(node: Node, key: 'components' | 'parts', json: JsonObject): void {
    const kept = node.get(Kept) ?? Kept.schema.defaults;
    node.set(Kept, {
      [key]: { ...(kept[key] as JsonObject), ...json },
      links: [...this.#library.linksIn(json), ...kept.links],
    });
  }

  node(json: Json, path: string): Node {
    return this.#ids.node(json, path);
  }

  asset(json: Json, kind: string, path: string): Asset {
    return this.#library.asset(json, kind, path, this.#nearby);
  }
}
