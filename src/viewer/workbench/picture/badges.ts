import { Vector3 } from 'three';
import { SoundSource } from '../../../audio/components.ts';
import type { Editor } from '../../../edit/editor.ts';
import { isAuthored } from '../../../edit/nodes.ts';
import { Camera, Cut, Light, Mesh, type Node } from '../../../index.ts';
import { Emitter, ParticleEffect } from '../../../particles/components.ts';
import { Slide } from '../../../present/components.ts';
import { element } from '../../../widgets/dom.ts';
import { icon } from '../../../widgets/icons.ts';
import { iconOf } from '../../../widgets/node-icon.ts';
import { titleOf } from '../../../widgets/words.ts';
import type { Lens } from './lens.ts';

const UNSEEN = [Light, Camera, SoundSource, Emitter, ParticleEffect, Cut];
/** A kind of which there are more would hide the picture, and has none. */
const MOST_OF_A_KIND = 24;

/** Marks for the things that have no mesh to click on. The tree is their twin for the keyboard. */
export class Badges {
  readonly root = element('div', { class: 'badges', 'aria-hidden': 'true' });
  readonly #editor: Editor;
  readonly #made = new Map<Node, HTMLElement>();

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  refresh(): void {
    const { components } = this.#editor.world.store;
    const all = UNSEEN.flatMap((type) =>
      (components.get(type)?.size ?? 0) > MOST_OF_A_KIND ? [] : [...(components.get(type)?.keys() ?? [])],
    );
    const isOwn = (node: Node | null): boolean => !node || (isAuthored(node) && isOwn(node.parent));
    const wanted = new Set(all.filter((node) => isOwn(node) && node.shown && !node.has(Mesh) && !node.has(Slide)));
    for (const [node, badge] of this.#made) {
      if (wanted.delete(node)) continue;
      badge.remove();
      this.#made.delete(node);
    }
    for (const node of wanted) {
      const badge = element('span', { class: 'badge', title: titleOf(node), hidden: '' }, icon(iconOf(node)));
      badge.addEventListener('pointerdown', (event) => {
        event.preventDefault();
        this.#editor.select([node]);
      });
      this.#made.set(node, this.root.appendChild(badge));
    }
  }

  draw(lens: Lens): void {
    for (const [node, badge] of this.#made) {
      const pixel =
        node.alive && node !== this.#editor.selection.at(-1) ? lens.pixelOf(new Vector3(...node.worldPosition)) : null;
      if (badge.hidden !== !pixel) badge.hidden = !pixel;
      if (pixel) badge.style.translate = `${Math.round(pixel.x)}px ${Math.round(pixel.y)}px`;
    }
  }
}
