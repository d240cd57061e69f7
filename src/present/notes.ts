import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Label } from '../ui/text/components.ts';
import { Note } from './components.ts';
import { Veil } from './veil.ts';

const LONGEST_TITLE = 98;

/** Adds each note's text to its label while this participant has it open. */
export class Notes {
  readonly #world: World;
  readonly #shown = new Map<Node, { text: string; veil: Veil }>();
  readonly #flipped = new WeakSet<Node>();

  constructor(world: World) {
    this.#world = world;
  }

  flip(node: Node): void {
    if (!this.#flipped.delete(node)) this.#flipped.add(node);
  }

  update(): void {
    const wanted = new Map(this.#world.query(Note, Label).map((node) => [node, this.#textOf(node)]));
    for (const [node, { text, veil }] of this.#shown) {
      if (wanted.get(node) === text) continue;
      veil.lift();
      this.#shown.delete(node);
    }
    for (const [node, text] of wanted) {
      if (this.#shown.has(node)) continue;
      const veil = new Veil();
      veil.lay(node, Label, { text });
      this.#shown.set(node, { text, veil });
    }
  }

  #textOf(node: Node): string {
    const title = node.get(Label)?.text.slice(0, LONGEST_TITLE) ?? '';
    const { text, open } = node.get(Note) ?? Note.schema.defaults;
    if (!text) return title;
    return open === this.#flipped.has(node) ? `${title} …` : `${title}\n${text}`;
  }

  dispose(): void {
    for (const { veil } of this.#shown.values()) veil.lift();
  }
}
