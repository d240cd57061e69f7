// Works a block's bases and variables into it, as OGRE's script compiler does.
import type { Faults } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import type { Block } from './script.ts';

/** A name with `*` stands for all that it fits. */
function fits(pattern: string, name: string): boolean {
  const [first, ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return pattern === name;
  let at = name.startsWith(first) ? first.length : -1;
  for (const part of rest) at = at < 0 || !name.includes(part, at) ? -1 : name.indexOf(part, at) + part.length;
  return at >= 0 && name.slice(at).endsWith(last);
}

export class Inheritance {
  readonly #faults: Faults;
  readonly #find: (name: string, heir: Block) => Block | undefined;
  readonly #resolved = new Map<Block, Block | undefined>();
  #spent = 0;

  constructor(faults: Faults, find: (name: string, heir: Block) => Block | undefined) {
    this.#faults = faults;
    this.#find = find;
  }

  /** With its variables replaced too. */
  whole(block: Block): Block {
    return this.#substituted(this.#resolve(block, 0), new Map());
  }

  /** A short script can inherit its way to any size. */
  #spend(amount: number): void {
    this.#spent += amount;
    this.#faults.limit('elements', this.#spent, 'its material scripts');
  }

  #resolve(block: Block, depth: number): Block {
    // One that is still being resolved inherits from itself, and gains nothing by that.
    if (this.#resolved.has(block)) return this.#resolved.get(block) ?? { ...block, properties: [], children: [] };
    if (depth > LIMITS.propertyDepth) this.#faults.limit('propertyDepth', depth, 'its material scripts');
    this.#resolved.set(block, undefined);
    let result: Block = { ...block, children: block.children.map((child) => this.#resolve(child, depth + 1)) };
    for (const name of block.bases.toReversed()) {
      const base = this.#find(name, block);
      if (base) result = this.#overlaid(this.#resolve(base, depth + 1), result);
    }
    this.#resolved.set(block, result);
    return result;
  }

  /** A child goes with the base's of its name, or if it has none, with the next that is free. */
  #overlaid(base: Block, heir: Block): Block {
    this.#spend(
      1 + base.properties.length + heir.properties.length + base.children.length * (1 + heir.children.length),
    );
    const children = [...base.children];
    const taken = new Set<number>();
    const added: Block[] = [];
    const pair = (child: Block, index: number): void => {
      children[index] = { ...this.#overlaid(children[index], child), name: base.children[index].name };
      taken.add(index);
    };
    for (const child of heir.children.filter(({ name }) => name !== '')) {
      const matches = [...base.children.keys()].filter(
        (index) => base.children[index].kind === child.kind && fits(child.name, base.children[index].name),
      );
      for (const index of matches) pair(child, index);
      if (matches.length === 0 && !child.name.includes('*')) added.push(child);
    }
    for (const child of heir.children.filter(({ name }) => name === '')) {
      const index = base.children.findIndex(({ kind }, at) => kind === child.kind && !taken.has(at));
      if (index >= 0) pair(child, index);
      else added.push(child);
    }
    return { ...heir, properties: [...base.properties, ...heir.properties], children: [...children, ...added] };
  }

  #substituted(block: Block, outer: ReadonlyMap<string, string[]>): Block {
    const variables = new Map(outer);
    for (const [key, name, ...values] of block.properties) {
      // A file's name may have spaces, and several numbers may share one string.
      if (key === 'set')
        variables.set(
          name,
          values.flatMap((value) => (/\.[a-z]\w+$/i.test(value) ? value : value.trim().split(/\s+/))),
        );
    }
    const replace = (word: string): string[] => {
      const words = variables.get(word) ?? [word];
      this.#spend(words.length);
      return words;
    };
    this.#spend(1 + variables.size);
    return {
      ...block,
      properties: block.properties.map((words) => (words[0] === 'set' ? words : words.flatMap(replace))),
      children: block.children.map((child) => this.#substituted(child, variables)),
    };
  }
}
