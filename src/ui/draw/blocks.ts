import type { ComponentValues } from '../../core/component.ts';
import type { HudText, Text } from '../text/components.ts';
import { layOut } from '../text/layout.ts';
import type { Member } from '../text/roster.ts';
import type { Faces, Shape } from './faces.ts';

/** What texts, labels and the head-up display have in common. */
export type Style = Omit<ComponentValues<typeof Text | typeof HudText>, 'anchor'>;

/** A text that is laid out. Lengths are in ems, from the top left of its box, which includes any padding. */
export interface Block {
  readonly width: number;
  readonly height: number;
  /** Each with the left end of its baseline. */
  readonly words: readonly { shape: Shape; x: number; y: number }[];
}

interface Kept {
  block: Block;
  style: Style;
  wrap: number;
  version: number;
}

const SHAPING = ['text', 'font', 'weight', 'italic', 'align', 'lineHeight', 'direction'] as const;

export const paddingOf = ({ background, padding }: Style): number => (background ? padding : 0);

/** Lays each text out when it is first needed, and again only when its words or their setting change. */
export class Blocks {
  readonly #faces: Faces;
  readonly #kept = new WeakMap<object, Kept>();

  constructor(faces: Faces) {
    this.#faces = faces;
  }

  /** Its block, if that is at hand. `wrap` is the widest line, in ems. */
  known(member: Member<Style>, wrap: number): Block | null {
    const kept = this.#kept.get(member);
    const style = member.values;
    if (!kept || kept.wrap !== wrap || kept.version !== this.#faces.version) return null;
    if (kept.style === style) return kept.block;
    if (paddingOf(kept.style) !== paddingOf(style) || SHAPING.some((key) => kept.style[key] !== style[key]))
      return null;
    kept.style = style;
    return kept.block;
  }

  /** The block that it had last, however out of date. */
  last(member: Member<Style>): Block | null {
    return this.#kept.get(member)?.block ?? null;
  }

  of(member: Member<Style>, wrap: number): Block {
    return this.known(member, wrap) ?? this.#make(member, wrap);
  }

  #make(member: Member<Style>, wrap: number): Block {
    const [faces, style] = [this.#faces, member.values];
    const { text, align, direction, lineHeight } = style;
    const [face, padding] = [faces.face(style), paddingOf(style)];
    faces.request(face, text);
    const layout = layOut(text, { width: wrap, align, direction }, (word, rtl) => faces.shape(face, word, rtl).advance);
    const words = layout.words.map(({ text: word, rtl, x, line }) => ({
      shape: faces.shape(face, word, rtl),
      x: padding + x,
      y: padding + (line + 0.5) * lineHeight + face.drop,
    }));
    const block = { width: layout.width + 2 * padding, height: layout.lines * lineHeight + 2 * padding, words };
    this.#kept.set(member, { block, style, wrap, version: faces.version });
    return block;
  }
}
