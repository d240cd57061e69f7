import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import { Panel, WIDGETS } from './components.ts';
import { Outline } from './outline.ts';

export type Kind = keyof typeof WIDGETS;

/** A widget's node as it is drawn. */
export type Widget<Of extends Kind = Kind> = {
  [K in Of]: {
    readonly kind: K;
    readonly node: Node;
    readonly values: ComponentValues<(typeof WIDGETS)[K]>;
    readonly children: readonly Widget[];
    readonly outline: K extends 'list' | 'tree' ? Outline : undefined;
  };
}[Of];

/** What both forms show. A new one is read at each change. */
export interface PanelModel {
  readonly node: Node;
  readonly values: ComponentValues<typeof Panel>;
  readonly widgets: readonly Widget[];
  /** With those in groups. */
  readonly all: ReadonlyMap<Node, Widget>;
  readonly images: readonly Widget<'image'>[];
  readonly rightToLeft: boolean;
  readonly hasBar: boolean;
}

const MAX_WIDGETS = 1000;
const MAX_NESTING = 16;
const KINDS = Object.keys(WIDGETS) as Kind[];

const RIGHT_TO_LEFT =
  /^\P{L}*(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** By its first letter, as for HTML's `dir="auto"`. */
export function isRightToLeft(text: string): boolean {
  return RIGHT_TO_LEFT.test(text);
}

function kindOf(node: Node): Kind | undefined {
  return KINDS.find((kind) => node.drawn<object>(WIDGETS[kind]));
}

export function readPanel(node: Node, before: PanelModel | undefined, warn: (message: string) => void): PanelModel {
  const values = node.drawn(Panel) ?? Panel.schema.defaults;
  const all = new Map<Node, Widget>();
  const leaveOut = (limit: string): void => warn(`Panel "${node.name || node.id}" shows only ${limit}.`);
  const below = (parent: Node, depth: number): Widget[] => {
    const widgets: Widget[] = [];
    for (const child of parent.children) {
      const kind = child.drawnVisible && !child.drawn(Panel) && kindOf(child);
      if (!kind) continue;
      if (all.size >= MAX_WIDGETS || depth > MAX_NESTING) {
        leaveOut(depth > MAX_NESTING ? `groups nested up to ${MAX_NESTING} deep` : `its first ${MAX_WIDGETS} widgets`);
        break;
      }
      const children: Widget[] = [];
      const old = before?.all.get(child);
      const hasRows = kind === 'list' || kind === 'tree';
      const outline = hasRows ? (old?.kind === kind ? old.outline : new Outline(child, kind === 'tree')) : undefined;
      const widget = { kind, node: child, values: child.drawn<object>(WIDGETS[kind]), children, outline } as Widget;
      if (widget.outline) widget.outline.update(widget.values);
      all.set(child, widget);
      widgets.push(widget);
      if (kind === 'group') children.push(...below(child, depth + 1));
    }
    return widgets;
  };
  const widgets = below(node, 0);
  const words = [...all.values()].map(({ values }) =>
    'text' in values ? values.text : 'label' in values && values.label,
  );
  const rightToLeft = isRightToLeft(values.title || words.find(Boolean) || '');
  const images = [...all.values()].filter((widget) => widget.kind === 'image');
  return {
    node,
    values,
    widgets,
    all,
    images,
    rightToLeft,
    hasBar: values.title !== '' || values.movable || values.closable,
  };
}
