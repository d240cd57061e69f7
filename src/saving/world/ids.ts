import { invalid, type Json } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { quote } from '../../files/faults.ts';
import { Kept } from '../components.ts';
import type { WorldDocument } from './document.ts';
import { isObject } from './json.ts';
import { deadHandle, unresolved } from './leftovers.ts';
import { malformed, suggestion } from './problems.ts';

/** Finding the nearest of many ids is slow, and a few such hints are enough. */
const MOST_HINTS = 20;

/** A list of children with ids in it, which can be followed only once every node exists. */
interface Arrangement {
  parent: Node | null;
  items: (Node | string)[];
  path: string;
}

/** Follows the ids in one instance of a world file to its nodes. */
export class Ids {
  /** Starts the id in the world of each of its nodes. */
  readonly prefix: string;
  /** The ids of parts that were found elsewhere than where the file has them; null for those that were not. */
  readonly aliases = new Map<string, string | null>();
  readonly arrangements: Arrangement[] = [];
  /** Ids among the file's topmost nodes that do not exist. */
  readonly strays: string[] = [];
  readonly #document: WorldDocument;
  readonly #world: World;
  readonly #root: Node | null;
  readonly #dead = new Map<string, Node>();
  #hints = 0;

  constructor(document: WorldDocument, root: Node | null) {
    this.#document = document;
    this.#world = document.engine.world;
    this.#root = root;
    this.prefix = root ? `${root.id}/` : '';
  }

  mayHint(): boolean {
    return this.#hints++ < MOST_HINTS;
  }

  find(key: string): Node | undefined {
    const alias = this.aliases.get(key);
    return alias === null ? undefined : this.#world.byId(this.prefix + (alias ?? key));
  }

  node(json: Json, path: string): Node {
    const isDestroyed = isObject(json) && Object.keys(json).length === 1 && typeof json.destroyed === 'string';
    if (!isDestroyed && typeof json !== 'string') throw invalid(path, 'the id of a node', json);
    const key = (isDestroyed ? json.destroyed : json) as string;
    const found = (isDestroyed ? undefined : this.find(key)) ?? this.#dead.get(`${isDestroyed} ${key}`);
    if (found) return found;
    const handle = deadHandle(this.#world, this.prefix + key);
    this.#dead.set(`${isDestroyed} ${key}`, handle);
    if (isDestroyed) return handle;
    this.#warnOfId(key, path);
    unresolved.add(handle);
    return handle;
  }

  /** All that are to move are lifted out first, since a part may go below one of its own children. */
  arrange(): void {
    const moved = new Set<Node>();
    for (const { items, path } of this.arrangements) {
      for (const item of items) {
        const node = typeof item === 'string' ? this.find(item) : undefined;
        if (node && moved.has(node)) throw malformed(path, `${quote(item as string)} has two parents`, 'List it once.');
        if (node) moved.add(node.setParent(this.#root));
      }
    }
    for (const { parent, items, path } of this.arrangements) {
      for (const item of items) {
        const node = typeof item === 'string' ? this.find(item) : item;
        if (!node) this.#keepChild(parent, item as string, path);
        else if (parent && node.store.tree.contains(node.index, parent.index))
          throw malformed(path, `${quote(item as string)} cannot be put under itself`, 'List it elsewhere.');
        else if (node !== item || !moved.has(node)) node.setParent(parent);
      }
    }
  }

  #keepChild(parent: Node | null, key: string, path: string): void {
    this.#warnOfId(key, path);
    if (parent && parent !== this.#root) parent.set(Kept, { children: [...(parent.get(Kept)?.children ?? []), key] });
    else this.strays.push(key);
  }

  #warnOfId(key: string, path: string): void {
    const ids = !this.aliases.has(key) && this.mayHint() ? [...this.#world.store.byId.keys()] : [];
    const keys = ids.filter((id) => id.startsWith(this.prefix)).map((id) => id.slice(this.prefix.length));
    const hint =
      suggestion(
        key,
        keys.filter((other) => other.endsWith(`/${key}`)),
      ) || suggestion(key, keys);
    this.#document.warn(
      'unknown-node',
      `${path}: there is no node ${quote(key)}. The reference is kept. ${hint}`.trim(),
    );
  }
}
