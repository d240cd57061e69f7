import type { Box3, Node as ShaderNode } from 'three/webgpu';
import type { Node } from '../../core/node.ts';
import type { AttributeName } from '../../geometry/geometry.ts';
import type { View } from '../../scene/view.ts';
import type { DrawerView, Drawn } from '../drawers/drawer.ts';
import type { Pass } from '../extensions.ts';
import type { Purpose } from '../shading/programs.ts';
import type { Variant } from '../shading/variant.ts';
import type { Part, Shading } from './part.ts';

/** The modes of one slot. Equal ones are the same object. */
export interface Modes {
  readonly code: number;
  /** By the parts' names, with those that are off left out. */
  readonly byPart: Readonly<Record<string, number>>;
  readonly attributes: readonly AttributeName[];
}

const OFF: Modes = { code: 0, byPart: {}, attributes: [] };

/** A stage's parts, asked as one. */
export class Parts {
  #all: readonly Part[] = [];
  #codes = 0;
  readonly #modes = new Map<string, Modes>([['', OFF]]);
  readonly #moded = new Set<Part>();
  #lists: readonly (readonly Pass[] | undefined)[] = [];
  #passes: readonly Pass[] = [];

  get all(): readonly Part[] {
    return this.#all;
  }
  set all(parts: readonly Part[]) {
    this.#all = parts;
    // Their keys hold places in the list.
    for (const key of this.#modes.keys()) if (key) this.#modes.delete(key);
  }

  get shaderKey(): string {
    let key = '';
    for (const { shaderKey = '' } of this.all) key += `${shaderKey},`;
    return key;
  }

  get samplers(): number {
    let count = 0;
    for (const part of this.all) if (part.shaderKey || this.#moded.has(part)) count += part.samplers ?? 1;
    return count;
  }

  /** The same array, until a part's own changes. */
  get passes(): readonly Pass[] {
    if (this.all.some(({ passes }, at) => passes !== this.#lists[at])) {
      this.#lists = this.all.map(({ passes }) => passes);
      this.#passes = this.#lists.flatMap((list) => list ?? []);
    }
    return this.#passes;
  }

  get blend(): boolean {
    return this.all.some(({ blendedIn }) => blendedIn);
  }

  blendedIn(view: DrawerView): Drawn[] {
    return this.all.flatMap((part) => part.blendedIn?.(view) ?? []);
  }

  get castingVersion(): string {
    let version = '';
    for (const { casting } of this.all) if (casting) version += ` ${casting.version()}`;
    return version;
  }

  castingSignature(view: View): string {
    return this.all.map(({ casting }) => casting?.signature(view)).join();
  }

  castersIn(sector: Node | null): Box3[] {
    return this.all.flatMap(({ casting }) => casting?.boxIn(sector) ?? []);
  }

  modesOf(slot: number, node: Node): Modes {
    let key = '';
    for (let at = 0; at < this.all.length; at++) {
      const mode = this.all[at].modeOf?.(slot, node);
      if (mode) key += `${at} ${mode},`;
    }
    const modes = this.#modes.get(key) ?? this.#parse(key);
    if (key) this.#modes.set(key, modes);
    return modes;
  }

  #parse(key: string): Modes {
    const on = Array.from(
      key.matchAll(/(\d+) (\d+)/g),
      ([, at, mode]) => [this.all[Number(at)], Number(mode)] as const,
    );
    for (const [part] of on) this.#moded.add(part);
    return {
      code: ++this.#codes,
      byPart: Object.fromEntries(on.map(([{ name }, mode]) => [name, mode])),
      attributes: on.flatMap(([part, mode]) => part.attributes?.(mode) ?? []),
    };
  }

  revise(variant: Variant): Variant {
    return this.all.reduce((each, part) => part.revise?.(each) ?? each, variant);
  }

  /** Each part, with what it is to know of a shader. */
  shading(variant: Variant, purpose: Purpose, slot: ShaderNode<'int'>): [Part, Shading][] {
    return this.all.map((part) => [part, { variant, purpose, slot, mode: variant.modes[part.name] ?? 0 }]);
  }

  /** For what is not a mesh: the colour that leaves it at `position`, as it reaches the eye. */
  seen(rgb: ShaderNode<'vec3'>, position: ShaderNode<'vec3'>): ShaderNode<'vec3'> {
    return this.all.reduce((color, part) => part.color?.(color, position, null) ?? color, rgb);
  }
}
